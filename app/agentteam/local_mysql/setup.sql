-- Run once, when the private MySQL creates its data. The tables come from schema/.
CREATE DATABASE agentteam CHARACTER SET utf8mb4;
