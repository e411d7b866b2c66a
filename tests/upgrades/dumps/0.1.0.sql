-- AgentTeam IM backup {"made_at":"2027-01-02T18:20:58Z","migrations":[1]}
-- MySQL dump 10.13  Distrib 8.4.2, for Linux (x86_64)
--
-- Host: 127.0.0.1    Database: agentteam_test_2d398294f73c
-- ------------------------------------------------------
-- Server version	8.4.2

/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!50503 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;

--
-- Table structure for table `auth_tokens`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `auth_tokens` (
  `id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `digest` varbinary(32) NOT NULL,
  `owner_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` bigint NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_owner` (`owner_id`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `auth_tokens`
--

INSERT INTO `auth_tokens` VALUES ('tok_260a0e294b830b564aac',0x260A0E294B830B564AACFB7F253F2146C34DB76E6ED40AD2BE557F02F71813B4,'usr_1f0a3871b77e4c7f494e',1798914034487),('tok_2f8928c536643e7af9f4',0x2F8928C536643E7AF9F4CDB417D8A28F879B3A758FB2CA045E0CC237C12C6D8E,'mch_0e7dff69f513a310d69c',1798914034503),('tok_34aa796e8338c8842627',0x34AA796E8338C8842627C391C9E7C0432B19335DFE82A72D2EBCDDFCDE5ACFC6,'usr_34aac39a8be20cd1a7ec',1798914034499),('tok_42b52ad41c1a498b8cc5',0x42B52AD41C1A498B8CC52776EEA9CA238CDC9294FC640FBDBF60F14B3E28A82C,'usr_70b5fe599b49bd79e79b',1798914034496),('tok_4e8e003b7f79c41885a5',0x4E8E003B7F79C41885A580505491AA9EF4773572E99F137098833D49898A3982,'usr_7a1d667cf9ed6a9224d0',1798914034492),('tok_5c726ab33bcf34dd13cd',0x5C726AB33BCF34DD13CD900EE381EDF3000CAD4722FBFA5DB4F4E34E56F86056,'usr_cb6bfef86474c0423fe3',1798914033523),('tok_6c0c3e63a60b00d0fe77',0x6C0C3E63A60B00D0FE77A7596B8902A9E017219D5A166A2564DE01F42890F7C7,'mem_707f06b767ed6cc319d3',1798914034508),('tok_7ede5d2084a5029c7960',0x7EDE5D2084A5029C796054E4AEE104E4105844C4DD3334D3BDF25709B197894C,'mem_fde8d31d9c86c03e9e89',1798914034506);

--
-- Table structure for table `im_conversation_index`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `im_conversation_index` (
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `sort_key` bigint NOT NULL,
  PRIMARY KEY (`member_id`,`scope_id`),
  KEY `by_order` (`member_id`,`sort_key`,`scope_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `im_conversation_index`
--

INSERT INTO `im_conversation_index` VALUES ('mem_1458f967d329edacc9ae','scp_17c00c52b7e8f7c472f9',1127698820877166),('mem_1458f967d329edacc9ae','scp_dcec53c3bf9a912b966e',1127698820877170),('mem_1458f967d329edacc9ae','scp_54aa5846fef6f43fcedf',1127698820877189),('mem_1458f967d329edacc9ae','scp_730da7eeeeaada8f3753',1127698820877225),('mem_1458f967d329edacc9ae','scp_64c7860fdb817928f984',1127698820877271),('mem_1458f967d329edacc9ae','scp_94fda936d694eaf37222',1127698820888336),('mem_1458f967d329edacc9ae','scp_2715c33bd5ba1a23714b',1127698820888416),('mem_1458f967d329edacc9ae','scp_065c408f22abcda1218f',1127698820899341),('mem_560db2765a7b1028086a','scp_dcec53c3bf9a912b966e',1798914034546),('mem_560db2765a7b1028086a','scp_730da7eeeeaada8f3753',1127698820877225),('mem_560db2765a7b1028086a','scp_64c7860fdb817928f984',1127698820877271),('mem_560db2765a7b1028086a','scp_4ab9c7cbad74b176ee16',1127698820888329),('mem_560db2765a7b1028086a','scp_ff5714b60e46718667e6',1127698820888334),('mem_560db2765a7b1028086a','scp_17c00c52b7e8f7c472f9',1127698820888368),('mem_560db2765a7b1028086a','scp_065c408f22abcda1218f',1127698820899341),('mem_560db2765a7b1028086a','scp_94fda936d694eaf37222',2253598727730960),('mem_5973a31791400de4ed3d','scp_065c408f22abcda1218f',1127698820877146),('mem_707f06b767ed6cc319d3','scp_065c408f22abcda1218f',1127698820877146),('mem_707f06b767ed6cc319d3','scp_730da7eeeeaada8f3753',1127698820877162),('mem_707f06b767ed6cc319d3','scp_17c00c52b7e8f7c472f9',1127698820877166),('mem_adb24ab7ed8322bce282','scp_64c7860fdb817928f984',1127698820877271),('mem_adb24ab7ed8322bce282','scp_065c408f22abcda1218f',1127698820899341),('mem_fde8d31d9c86c03e9e89','scp_065c408f22abcda1218f',1127698820877146),('mem_fde8d31d9c86c03e9e89','scp_2715c33bd5ba1a23714b',1127698820888412);

--
-- Table structure for table `im_stream_cursors`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `im_stream_cursors` (
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `client_id` varchar(200) COLLATE utf8mb4_0900_bin NOT NULL,
  `acked_event_seq` bigint NOT NULL,
  `fence_event_seq` bigint NOT NULL,
  `cursor_generation` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `updated_at` bigint NOT NULL,
  PRIMARY KEY (`member_id`,`client_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `im_stream_cursors`
--

INSERT INTO `im_stream_cursors` VALUES ('mem_560db2765a7b1028086a','phone',118,0,'gen_d5d76e34bf1f5558faa0',1798914045770),('mem_560db2765a7b1028086a','workspace-im:v1:wsp_c565d32c3b311eb49a0d:usr_7a1d667cf9ed6a9224d0:tab',120,120,'gen_d5d76e34bf1f5558faa0',1798914045776);

--
-- Table structure for table `im_stream_events`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `im_stream_events` (
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `first_event_seq` bigint NOT NULL,
  `last_event_seq` bigint NOT NULL,
  `nonce` bigint NOT NULL,
  `segments` mediumtext COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` bigint NOT NULL,
  PRIMARY KEY (`member_id`,`first_event_seq`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `im_stream_events`
--

INSERT INTO `im_stream_events` VALUES ('mem_1458f967d329edacc9ae',1,111,67134566671446,'[[\"open\",\"scp_dcec53c3bf9a912b966e\",0,1,1,1],[\"list\",\"scp_dcec53c3bf9a912b966e\",0,1,1,1],[\"open\",\"scp_2715c33bd5ba1a23714b\",0,1,1,1],[\"list\",\"scp_2715c33bd5ba1a23714b\",0,1,1,1],[\"log\",\"scp_2715c33bd5ba1a23714b\",1,1,0,1],[\"open\",\"scp_54aa5846fef6f43fcedf\",0,1,1,1],[\"list\",\"scp_54aa5846fef6f43fcedf\",0,1,1,1],[\"log\",\"scp_54aa5846fef6f43fcedf\",0,2,0,1],[\"open\",\"scp_065c408f22abcda1218f\",0,1,1,1],[\"list\",\"scp_065c408f22abcda1218f\",0,1,1,1],[\"log\",\"scp_065c408f22abcda1218f\",7,11,0,1],[\"open\",\"scp_64c7860fdb817928f984\",0,1,1,1],[\"list\",\"scp_64c7860fdb817928f984\",0,1,1,1],[\"log\",\"scp_64c7860fdb817928f984\",1,1,0,1],[\"open\",\"scp_17c00c52b7e8f7c472f9\",0,1,1,1],[\"list\",\"scp_17c00c52b7e8f7c472f9\",0,1,1,1],[\"log\",\"scp_17c00c52b7e8f7c472f9\",0,3,0,1],[\"close\",\"scp_61e72dd1e43e38e8def3\",1,2,1,1,0],[\"open\",\"scp_94fda936d694eaf37222\",0,1,1,1],[\"list\",\"scp_94fda936d694eaf37222\",0,1,1,1],[\"log\",\"scp_94fda936d694eaf37222\",1,2,0,1],[\"open\",\"scp_730da7eeeeaada8f3753\",0,1,1,1],[\"list\",\"scp_730da7eeeeaada8f3753\",0,1,1,1],[\"log\",\"scp_730da7eeeeaada8f3753\",70,1,0,1]]',1798914057672),('mem_560db2765a7b1028086a',88,88,42930812980590,'[[\"log\",\"scp_065c408f22abcda1218f\",1,2,0,2]]',0),('mem_560db2765a7b1028086a',89,89,8687119300324,'[[\"log\",\"scp_065c408f22abcda1218f\",2,2,1,2]]',1798914034645),('mem_560db2765a7b1028086a',90,94,42101812760583,'[[\"log\",\"scp_065c408f22abcda1218f\",2,4,2,2],[\"open\",\"scp_64c7860fdb817928f984\",0,1,1,1],[\"list\",\"scp_64c7860fdb817928f984\",0,1,1,1],[\"log\",\"scp_64c7860fdb817928f984\",1,1,0,1]]',1798914034657),('mem_560db2765a7b1028086a',95,101,22542862985400,'[[\"log\",\"scp_065c408f22abcda1218f\",4,9,2,4]]',1798914034692),('mem_560db2765a7b1028086a',102,102,134780317371749,'[[\"log\",\"scp_065c408f22abcda1218f\",4,10,4,9]]',1798914045705),('mem_560db2765a7b1028086a',103,109,30590523665200,'[[\"log\",\"scp_94fda936d694eaf37222\",1,2,0,1],[\"read\",\"scp_94fda936d694eaf37222\",1,2,1,2],[\"settings\",\"scp_730da7eeeeaada8f3753\",70,1,1,2],[\"log\",\"scp_4ab9c7cbad74b176ee16\",1,1,0,1],[\"log\",\"scp_61e72dd1e43e38e8def3\",1,1,0,1],[\"log\",\"scp_ff5714b60e46718667e6\",1,1,0,1]]',1798914045725),('mem_560db2765a7b1028086a',110,120,43416869643912,'[[\"role\",2],[\"list\",\"scp_94fda936d694eaf37222\",1,2,1,3],[\"list\",\"scp_dcec53c3bf9a912b966e\",0,1,1,2],[\"close\",\"scp_17c00c52b7e8f7c472f9\",0,3,1,1,5],[\"open\",\"scp_17c00c52b7e8f7c472f9\",0,3,3,3],[\"list\",\"scp_17c00c52b7e8f7c472f9\",0,3,3,3],[\"close\",\"scp_61e72dd1e43e38e8def3\",1,2,1,1,3],[\"log\",\"scp_065c408f22abcda1218f\",5,11,4,10],[\"log\",\"scp_4ab9c7cbad74b176ee16\",1,2,1,1],[\"log\",\"scp_ff5714b60e46718667e6\",1,2,1,1]]',1798914045767),('mem_560db2765a7b1028086a',121,122,64020805397099,'[[\"log\",\"scp_065c408f22abcda1218f\",7,11,5,11]]',1798914057677),('mem_adb24ab7ed8322bce282',1,23,54389670502021,'[[\"close\",\"scp_54aa5846fef6f43fcedf\",0,2,1,2,0],[\"open\",\"scp_065c408f22abcda1218f\",0,1,1,1],[\"list\",\"scp_065c408f22abcda1218f\",0,1,1,1],[\"log\",\"scp_065c408f22abcda1218f\",7,11,0,1],[\"open\",\"scp_64c7860fdb817928f984\",0,1,1,1],[\"list\",\"scp_64c7860fdb817928f984\",0,1,1,1],[\"log\",\"scp_64c7860fdb817928f984\",1,1,0,1]]',1798914057681);

--
-- Table structure for table `im_stream_positions`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `im_stream_positions` (
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `epoch` bigint NOT NULL,
  `is_open` tinyint(1) NOT NULL,
  `seq` bigint NOT NULL,
  `activity_seq` bigint NOT NULL,
  `membership_revision` bigint NOT NULL,
  `event_seq` bigint NOT NULL,
  PRIMARY KEY (`member_id`,`scope_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `im_stream_positions`
--

INSERT INTO `im_stream_positions` VALUES ('mem_1458f967d329edacc9ae','scp_065c408f22abcda1218f',1,1,7,11,1,111),('mem_1458f967d329edacc9ae','scp_17c00c52b7e8f7c472f9',1,1,0,3,1,111),('mem_1458f967d329edacc9ae','scp_2715c33bd5ba1a23714b',1,1,1,1,1,111),('mem_1458f967d329edacc9ae','scp_54aa5846fef6f43fcedf',1,1,0,2,1,111),('mem_1458f967d329edacc9ae','scp_61e72dd1e43e38e8def3',1,0,1,2,1,111),('mem_1458f967d329edacc9ae','scp_64c7860fdb817928f984',1,1,1,1,1,111),('mem_1458f967d329edacc9ae','scp_730da7eeeeaada8f3753',1,1,70,1,1,111),('mem_1458f967d329edacc9ae','scp_94fda936d694eaf37222',1,1,1,2,1,111),('mem_1458f967d329edacc9ae','scp_dcec53c3bf9a912b966e',1,1,0,1,1,111),('mem_560db2765a7b1028086a','scp_065c408f22abcda1218f',1,1,7,11,1,122),('mem_560db2765a7b1028086a','scp_17c00c52b7e8f7c472f9',3,1,0,3,3,120),('mem_560db2765a7b1028086a','scp_4ab9c7cbad74b176ee16',1,1,1,2,1,120),('mem_560db2765a7b1028086a','scp_61e72dd1e43e38e8def3',1,0,1,2,1,120),('mem_560db2765a7b1028086a','scp_64c7860fdb817928f984',1,1,1,1,1,120),('mem_560db2765a7b1028086a','scp_730da7eeeeaada8f3753',1,1,70,1,2,120),('mem_560db2765a7b1028086a','scp_94fda936d694eaf37222',1,1,1,2,3,120),('mem_560db2765a7b1028086a','scp_dcec53c3bf9a912b966e',1,1,0,1,2,120),('mem_560db2765a7b1028086a','scp_ff5714b60e46718667e6',1,1,1,2,1,120),('mem_adb24ab7ed8322bce282','scp_065c408f22abcda1218f',1,1,7,11,1,23),('mem_adb24ab7ed8322bce282','scp_54aa5846fef6f43fcedf',1,0,0,2,2,23),('mem_adb24ab7ed8322bce282','scp_64c7860fdb817928f984',1,1,1,1,1,23);

--
-- Table structure for table `machine_agents`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `machine_agents` (
  `machine_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `chain` bigint NOT NULL,
  `agent_wakes` bigint NOT NULL,
  `agent_woke_at` bigint NOT NULL,
  PRIMARY KEY (`machine_id`,`member_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `machine_agents`
--

INSERT INTO `machine_agents` VALUES ('mch_0e7dff69f513a310d69c','mem_fde8d31d9c86c03e9e89',1798914045782,0,0);

--
-- Table structure for table `machines`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `machines` (
  `id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `workspace_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `name` varchar(100) COLLATE utf8mb4_0900_bin NOT NULL,
  `daemon_version` varchar(128) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` bigint NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_workspace` (`workspace_id`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `machines`
--

INSERT INTO `machines` VALUES ('mch_0e7dff69f513a310d69c','wsp_c565d32c3b311eb49a0d','box','1.4.0',1798914034502);

--
-- Table structure for table `member_scope_sync_dirty`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `member_scope_sync_dirty` (
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `revision` bigint NOT NULL,
  PRIMARY KEY (`member_id`,`scope_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `member_scope_sync_dirty`
--

INSERT INTO `member_scope_sync_dirty` VALUES ('mem_1458f967d329edacc9ae','scp_065c408f22abcda1218f',1),('mem_1458f967d329edacc9ae','scp_17c00c52b7e8f7c472f9',1),('mem_1458f967d329edacc9ae','scp_2715c33bd5ba1a23714b',1),('mem_1458f967d329edacc9ae','scp_54aa5846fef6f43fcedf',1),('mem_1458f967d329edacc9ae','scp_61e72dd1e43e38e8def3',1),('mem_1458f967d329edacc9ae','scp_64c7860fdb817928f984',1),('mem_1458f967d329edacc9ae','scp_730da7eeeeaada8f3753',1),('mem_1458f967d329edacc9ae','scp_94fda936d694eaf37222',1),('mem_1458f967d329edacc9ae','scp_dcec53c3bf9a912b966e',1),('mem_560db2765a7b1028086a','scp_065c408f22abcda1218f',1),('mem_560db2765a7b1028086a','scp_17c00c52b7e8f7c472f9',3),('mem_560db2765a7b1028086a','scp_4ab9c7cbad74b176ee16',1),('mem_560db2765a7b1028086a','scp_61e72dd1e43e38e8def3',1),('mem_560db2765a7b1028086a','scp_64c7860fdb817928f984',1),('mem_560db2765a7b1028086a','scp_730da7eeeeaada8f3753',2),('mem_560db2765a7b1028086a','scp_94fda936d694eaf37222',3),('mem_560db2765a7b1028086a','scp_dcec53c3bf9a912b966e',2),('mem_560db2765a7b1028086a','scp_ff5714b60e46718667e6',1),('mem_5973a31791400de4ed3d','scp_065c408f22abcda1218f',1),('mem_707f06b767ed6cc319d3','scp_065c408f22abcda1218f',1),('mem_707f06b767ed6cc319d3','scp_17c00c52b7e8f7c472f9',1),('mem_707f06b767ed6cc319d3','scp_730da7eeeeaada8f3753',1),('mem_7a6ece8d112c43ac358f','scp_065c408f22abcda1218f',2),('mem_7a6ece8d112c43ac358f','scp_4ab9c7cbad74b176ee16',2),('mem_7a6ece8d112c43ac358f','scp_ff5714b60e46718667e6',2),('mem_adb24ab7ed8322bce282','scp_065c408f22abcda1218f',1),('mem_adb24ab7ed8322bce282','scp_54aa5846fef6f43fcedf',2),('mem_adb24ab7ed8322bce282','scp_64c7860fdb817928f984',1),('mem_fde8d31d9c86c03e9e89','scp_065c408f22abcda1218f',1),('mem_fde8d31d9c86c03e9e89','scp_2715c33bd5ba1a23714b',1);

--
-- Table structure for table `message_sync_cursors`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `message_sync_cursors` (
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `client_id` varchar(200) COLLATE utf8mb4_0900_bin NOT NULL,
  `event_seq` bigint NOT NULL,
  `updated_at` bigint NOT NULL,
  PRIMARY KEY (`member_id`,`client_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `message_sync_cursors`
--

INSERT INTO `message_sync_cursors` VALUES ('mem_560db2765a7b1028086a','script',88,1798914034640);

--
-- Table structure for table `schema_migrations`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `schema_migrations` (
  `version` int NOT NULL,
  `name` varchar(200) COLLATE utf8mb4_0900_bin NOT NULL,
  `applied_at` bigint NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `schema_migrations`
--

INSERT INTO `schema_migrations` VALUES (1,'0001_initial',1798914032465);

--
-- Table structure for table `scope_activity_events`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `scope_activity_events` (
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `pos` bigint NOT NULL,
  `seq` bigint NOT NULL,
  `kind` enum('message','reacted','unreacted','scope','read') COLLATE utf8mb4_0900_bin NOT NULL,
  `actor_member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `message_seq` bigint NOT NULL,
  `revision` bigint NOT NULL,
  `reaction` varchar(64) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `created_at` bigint NOT NULL,
  PRIMARY KEY (`scope_id`,`pos`),
  UNIQUE KEY `by_seq` (`scope_id`,`seq`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_activity_events`
--

INSERT INTO `scope_activity_events` VALUES ('scp_065c408f22abcda1218f',1,1,'scope','mem_5973a31791400de4ed3d',0,1,NULL,1798914034522),('scp_065c408f22abcda1218f',2,2,'scope','mem_5973a31791400de4ed3d',0,2,NULL,1798914034533),('scp_065c408f22abcda1218f',5,3,'message','mem_560db2765a7b1028086a',2,2,NULL,1798914034647),('scp_065c408f22abcda1218f',6,4,'reacted','mem_560db2765a7b1028086a',2,1,'❤',1798914034652),('scp_065c408f22abcda1218f',7,5,'reacted','mem_560db2765a7b1028086a',2,2,'❤️',1798914034655),('scp_065c408f22abcda1218f',8,6,'reacted','mem_5973a31791400de4ed3d',2,3,'❤️',1798914034659),('scp_065c408f22abcda1218f',9,7,'reacted','mem_5973a31791400de4ed3d',2,4,'ok',1798914034662),('scp_065c408f22abcda1218f',10,8,'unreacted','mem_5973a31791400de4ed3d',2,5,'ok',1798914034663),('scp_065c408f22abcda1218f',12,9,'message','mem_1458f967d329edacc9ae',3,2,NULL,1798914034668),('scp_065c408f22abcda1218f',14,10,'message','mem_1458f967d329edacc9ae',4,2,NULL,1798914045700),('scp_065c408f22abcda1218f',15,11,'scope','mem_7a6ece8d112c43ac358f',0,3,NULL,1798914045759),('scp_17c00c52b7e8f7c472f9',1,1,'scope','mem_1458f967d329edacc9ae',0,1,NULL,1798914034542),('scp_17c00c52b7e8f7c472f9',2,2,'scope','mem_1458f967d329edacc9ae',0,2,NULL,1798914045735),('scp_17c00c52b7e8f7c472f9',3,3,'scope','mem_1458f967d329edacc9ae',0,3,NULL,1798914045744),('scp_2715c33bd5ba1a23714b',1,1,'scope','mem_1458f967d329edacc9ae',0,1,NULL,1798914045788),('scp_4ab9c7cbad74b176ee16',1,1,'scope','mem_7a6ece8d112c43ac358f',0,1,NULL,1798914034552),('scp_4ab9c7cbad74b176ee16',3,2,'scope','mem_7a6ece8d112c43ac358f',0,2,NULL,1798914045759),('scp_54aa5846fef6f43fcedf',1,1,'scope','mem_1458f967d329edacc9ae',0,1,NULL,1798914034565),('scp_54aa5846fef6f43fcedf',2,2,'scope','mem_adb24ab7ed8322bce282',0,2,NULL,1798914045747),('scp_61e72dd1e43e38e8def3',1,1,'scope','mem_1458f967d329edacc9ae',0,1,NULL,1798914034557),('scp_61e72dd1e43e38e8def3',3,2,'scope','mem_1458f967d329edacc9ae',0,2,NULL,1798914045732),('scp_64c7860fdb817928f984',1,1,'scope','mem_560db2765a7b1028086a',0,1,NULL,1798914034647),('scp_730da7eeeeaada8f3753',1,1,'scope','mem_1458f967d329edacc9ae',0,1,NULL,1798914034538),('scp_94fda936d694eaf37222',1,1,'scope','mem_1458f967d329edacc9ae',0,1,NULL,1798914034561),('scp_94fda936d694eaf37222',3,2,'read','mem_560db2765a7b1028086a',1,0,NULL,1798914045714),('scp_dcec53c3bf9a912b966e',1,1,'scope','mem_1458f967d329edacc9ae',0,1,NULL,1798914034546),('scp_ff5714b60e46718667e6',1,1,'scope','mem_560db2765a7b1028086a',0,1,NULL,1798914034572),('scp_ff5714b60e46718667e6',3,2,'scope','mem_7a6ece8d112c43ac358f',0,2,NULL,1798914045759);

--
-- Table structure for table `scope_agents`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `scope_agents` (
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `machine_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  PRIMARY KEY (`scope_id`,`member_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_agents`
--

INSERT INTO `scope_agents` VALUES ('scp_065c408f22abcda1218f','mem_fde8d31d9c86c03e9e89','mch_0e7dff69f513a310d69c'),('scp_2715c33bd5ba1a23714b','mem_fde8d31d9c86c03e9e89','mch_0e7dff69f513a310d69c');

--
-- Table structure for table `scope_fanout_outbox`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `scope_fanout_outbox` (
  `machine_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` bigint NOT NULL,
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `seq` bigint NOT NULL,
  `agent_member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `reason` enum('dm','mention','auto-wake') COLLATE utf8mb4_0900_bin NOT NULL,
  `chain` bigint DEFAULT NULL,
  `status` enum('queued','sent') COLLATE utf8mb4_0900_bin NOT NULL,
  PRIMARY KEY (`machine_id`,`created_at`,`scope_id`,`seq`,`agent_member_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_fanout_outbox`
--

INSERT INTO `scope_fanout_outbox` VALUES ('mch_0e7dff69f513a310d69c',1798914045782,'scp_065c408f22abcda1218f',6,'mem_fde8d31d9c86c03e9e89','mention',NULL,'sent'),('mch_0e7dff69f513a310d69c',1798914045792,'scp_2715c33bd5ba1a23714b',1,'mem_fde8d31d9c86c03e9e89','dm',NULL,'queued');

--
-- Table structure for table `scope_memberships`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `scope_memberships` (
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `state` enum('left','joined','following') COLLATE utf8mb4_0900_bin NOT NULL,
  `effective_from_seq` bigint NOT NULL,
  `effective_from_activity_seq` bigint NOT NULL,
  `parent_epoch` bigint NOT NULL,
  `joined_at` bigint NOT NULL,
  `last_read_seq` bigint NOT NULL,
  `last_read_activity_seq` bigint NOT NULL,
  `latest_reaction_seq` bigint NOT NULL,
  `pinned` tinyint(1) NOT NULL,
  `archived` tinyint(1) NOT NULL,
  `revision` bigint NOT NULL,
  `read_revision` bigint NOT NULL,
  `list_revision` bigint NOT NULL,
  `settings_revision` bigint NOT NULL,
  PRIMARY KEY (`member_id`,`scope_id`),
  KEY `by_member` (`member_id`,`state`,`scope_id`),
  KEY `by_scope` (`scope_id`,`state`,`member_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_memberships`
--

INSERT INTO `scope_memberships` VALUES ('mem_1458f967d329edacc9ae','scp_065c408f22abcda1218f','joined',1,2,0,1798914034522,0,1,6,0,0,6,1,1,1),('mem_1458f967d329edacc9ae','scp_17c00c52b7e8f7c472f9','joined',1,2,0,1798914034542,0,1,0,0,0,1,1,1,1),('mem_1458f967d329edacc9ae','scp_2715c33bd5ba1a23714b','joined',1,2,0,1798914045788,0,1,0,0,0,1,1,1,1),('mem_1458f967d329edacc9ae','scp_54aa5846fef6f43fcedf','joined',1,2,0,1798914034565,0,1,0,0,0,1,1,1,1),('mem_1458f967d329edacc9ae','scp_61e72dd1e43e38e8def3','joined',1,2,0,1798914034557,0,1,0,0,0,1,1,1,1),('mem_1458f967d329edacc9ae','scp_64c7860fdb817928f984','following',1,2,1,1798914034647,0,1,0,0,0,1,1,1,1),('mem_1458f967d329edacc9ae','scp_730da7eeeeaada8f3753','joined',1,2,0,1798914034538,0,1,0,0,0,1,1,1,1),('mem_1458f967d329edacc9ae','scp_94fda936d694eaf37222','joined',1,2,0,1798914034561,0,1,0,0,0,1,1,1,1),('mem_1458f967d329edacc9ae','scp_dcec53c3bf9a912b966e','joined',1,2,0,1798914034546,0,1,0,0,0,1,1,1,1),('mem_560db2765a7b1028086a','scp_065c408f22abcda1218f','joined',1,2,0,1798914034522,0,1,0,0,0,1,1,1,1),('mem_560db2765a7b1028086a','scp_17c00c52b7e8f7c472f9','joined',1,4,0,1798914045744,0,3,0,0,0,3,3,3,3),('mem_560db2765a7b1028086a','scp_4ab9c7cbad74b176ee16','joined',1,2,0,1798914034552,0,1,0,0,0,1,1,1,1),('mem_560db2765a7b1028086a','scp_61e72dd1e43e38e8def3','joined',1,2,0,1798914034557,0,1,0,0,0,1,1,1,1),('mem_560db2765a7b1028086a','scp_64c7860fdb817928f984','following',1,2,1,1798914034647,0,1,0,0,0,1,1,1,1),('mem_560db2765a7b1028086a','scp_730da7eeeeaada8f3753','joined',1,2,0,1798914034538,0,1,0,0,0,2,1,1,2),('mem_560db2765a7b1028086a','scp_94fda936d694eaf37222','joined',1,2,0,1798914034561,1,2,0,1,0,3,2,3,1),('mem_560db2765a7b1028086a','scp_dcec53c3bf9a912b966e','joined',1,2,0,1798914034546,0,1,0,0,1,2,1,2,1),('mem_560db2765a7b1028086a','scp_ff5714b60e46718667e6','joined',1,2,0,1798914034572,0,1,0,0,0,1,1,1,1),('mem_5973a31791400de4ed3d','scp_065c408f22abcda1218f','joined',1,2,0,1798914034522,0,1,0,0,0,1,1,1,1),('mem_707f06b767ed6cc319d3','scp_065c408f22abcda1218f','joined',1,2,0,1798914034522,0,1,0,0,0,1,1,1,1),('mem_707f06b767ed6cc319d3','scp_17c00c52b7e8f7c472f9','joined',1,2,0,1798914034542,0,1,0,0,0,1,1,1,1),('mem_707f06b767ed6cc319d3','scp_730da7eeeeaada8f3753','joined',1,2,0,1798914034538,0,1,0,0,0,1,1,1,1),('mem_7a6ece8d112c43ac358f','scp_065c408f22abcda1218f','left',1,2,0,1798914034522,0,1,0,0,0,2,1,2,2),('mem_7a6ece8d112c43ac358f','scp_4ab9c7cbad74b176ee16','left',1,2,0,1798914034552,0,1,0,0,0,2,1,2,2),('mem_7a6ece8d112c43ac358f','scp_ff5714b60e46718667e6','left',1,2,0,1798914034572,0,1,0,0,0,2,1,2,2),('mem_adb24ab7ed8322bce282','scp_065c408f22abcda1218f','joined',1,2,0,1798914034522,0,1,0,0,0,1,1,1,1),('mem_adb24ab7ed8322bce282','scp_54aa5846fef6f43fcedf','left',1,2,0,1798914034565,0,1,0,0,0,2,1,2,2),('mem_adb24ab7ed8322bce282','scp_64c7860fdb817928f984','following',1,2,1,1798914034647,0,1,0,0,0,1,1,1,1),('mem_fde8d31d9c86c03e9e89','scp_065c408f22abcda1218f','joined',1,2,0,1798914034522,0,1,0,0,0,1,1,1,1),('mem_fde8d31d9c86c03e9e89','scp_2715c33bd5ba1a23714b','joined',1,2,0,1798914045788,0,1,0,0,0,1,1,1,1);

--
-- Table structure for table `scope_message_reactions`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `scope_message_reactions` (
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `message_seq` bigint NOT NULL,
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `reaction` varchar(64) COLLATE utf8mb4_0900_bin NOT NULL,
  `notify_member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `activity_seq` bigint NOT NULL,
  PRIMARY KEY (`scope_id`,`message_seq`,`member_id`,`reaction`),
  KEY `by_notified` (`scope_id`,`notify_member_id`,`activity_seq`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_message_reactions`
--

INSERT INTO `scope_message_reactions` VALUES ('scp_065c408f22abcda1218f',2,'mem_560db2765a7b1028086a','❤','mem_1458f967d329edacc9ae',4),('scp_065c408f22abcda1218f',2,'mem_560db2765a7b1028086a','❤️','mem_1458f967d329edacc9ae',5),('scp_065c408f22abcda1218f',2,'mem_5973a31791400de4ed3d','❤️','mem_1458f967d329edacc9ae',6);

--
-- Table structure for table `scope_messages`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `scope_messages` (
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `seq` bigint NOT NULL,
  `id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `workspace_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `author_member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `client_message_id` varchar(128) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `body` mediumtext COLLATE utf8mb4_0900_bin,
  `created_at` bigint NOT NULL,
  `prior_seq` bigint NOT NULL,
  `prior_other_seq` bigint NOT NULL,
  `revision` bigint NOT NULL DEFAULT '1',
  `edited_at` bigint DEFAULT NULL,
  `first_body_digest` varchar(32) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `reactions` text COLLATE utf8mb4_0900_bin,
  `reaction_revision` bigint NOT NULL DEFAULT '0',
  `reply_count` bigint NOT NULL DEFAULT '0',
  `last_reply_at` bigint DEFAULT NULL,
  PRIMARY KEY (`scope_id`,`seq`),
  UNIQUE KEY `by_id` (`scope_id`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_messages`
--

INSERT INTO `scope_messages` VALUES ('scp_065c408f22abcda1218f',1,'msg_bc5342c5f26acb5e96de','wsp_c565d32c3b311eb49a0d','mem_1458f967d329edacc9ae',NULL,'swept from the stream',1798914034621,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_065c408f22abcda1218f',2,'msg_83c60b7ab885c5beb818','wsp_c565d32c3b311eb49a0d','mem_1458f967d329edacc9ae','awkward','👩‍👩‍👧‍👦 团队发布 café é \'); DROP TABLE users; -- \\ \" %s\r\nline two ',1798914034644,1,0,2,NULL,NULL,'[{\"reaction\":\"❤\",\"count\":1},{\"reaction\":\"❤️\",\"count\":2}]',5,1,1798914034647),('scp_065c408f22abcda1218f',3,'msg_0486686b969c2d9cd023','wsp_c565d32c3b311eb49a0d','mem_1458f967d329edacc9ae',NULL,'no typo',1798914034666,2,0,2,1798914034668,'ad23d80b1a5c5f2f1a1289a0e4c6e822',NULL,0,0,NULL),('scp_065c408f22abcda1218f',4,'msg_45ca138f535e2be42adb','wsp_c565d32c3b311eb49a0d','mem_1458f967d329edacc9ae','secret',NULL,1798914034670,3,0,2,NULL,'b3b7e10fd8c8a309c0fdfac685b129ea',NULL,0,0,NULL),('scp_065c408f22abcda1218f',5,'msg_dac939255bfad3dcbb98','wsp_c565d32c3b311eb49a0d','mem_1458f967d329edacc9ae',NULL,'acked',1798914045764,3,0,1,NULL,NULL,NULL,0,0,NULL),('scp_065c408f22abcda1218f',6,'msg_68f5051d1be02f458a74','wsp_c565d32c3b311eb49a0d','mem_1458f967d329edacc9ae',NULL,'<@mem_fde8d31d9c86c03e9e89> sent and not acked',1798914045782,5,0,1,NULL,NULL,NULL,0,0,NULL),('scp_065c408f22abcda1218f',7,'msg_6746d13e57f89c1c1c1a','wsp_c565d32c3b311eb49a0d','mem_1458f967d329edacc9ae',NULL,'still queued',1798914056717,6,0,1,NULL,NULL,NULL,0,0,NULL),('scp_2715c33bd5ba1a23714b',1,'msg_b2a4dfc303222c72a2ba','wsp_c565d32c3b311eb49a0d','mem_1458f967d329edacc9ae',NULL,'waiting for the daemon',1798914045792,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4ab9c7cbad74b176ee16',1,'msg_f0a3662eb15c7410b865','wsp_c565d32c3b311eb49a0d','mem_7a6ece8d112c43ac358f',NULL,'hello there',1798914045705,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_61e72dd1e43e38e8def3',1,'msg_1331b0408c9658d67889','wsp_c565d32c3b311eb49a0d','mem_1458f967d329edacc9ae',NULL,'hello there',1798914045708,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_64c7860fdb817928f984',1,'msg_a60ce57de633dbd83fb8','wsp_c565d32c3b311eb49a0d','mem_560db2765a7b1028086a',NULL,'a reply for <@mem_adb24ab7ed8322bce282>',1798914034647,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',1,'msg_da4f69cc897a7ee3b135','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 0',1798914034590,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',2,'msg_b6c34c956ddb49f40392','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 1',1798914034595,1,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',3,'msg_7fdd226c8216737cb274','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 2',1798914034595,2,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',4,'msg_7d475b7905087aa6cde8','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 3',1798914034595,3,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',5,'msg_fd755896bf65ebb74184','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 4',1798914034595,4,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',6,'msg_cf5c19897893750d20d3','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 5',1798914034595,5,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',7,'msg_d3f0b09596d864c02178','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 6',1798914034595,6,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',8,'msg_3a2aea3a3f356f21ae99','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 7',1798914034595,7,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',9,'msg_696bb405afdde3017386','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 8',1798914034595,8,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',10,'msg_284a288736fdd0f7cc75','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 9',1798914034595,9,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',11,'msg_5d3a6f3f93bdd366e7d4','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 10',1798914034595,10,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',12,'msg_b97feba99090f98bea45','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 11',1798914034595,11,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',13,'msg_2e06d9c1cd85227eb6e1','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 12',1798914034595,12,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',14,'msg_d297729a7a252b32a961','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 13',1798914034595,13,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',15,'msg_09e319750764229c4d94','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 14',1798914034595,14,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',16,'msg_b5692a0fcda10e6b513e','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 15',1798914034595,15,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',17,'msg_6e7e979693407afa841e','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 16',1798914034595,16,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',18,'msg_41d342f99a9eee5163bd','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 17',1798914034595,17,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',19,'msg_14287f814760a4625f1a','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 18',1798914034595,18,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',20,'msg_e9bc23c86a6829e7a849','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 19',1798914034595,19,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',21,'msg_8159838873ceac85bc8e','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 20',1798914034595,20,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',22,'msg_94252891b6d7f0bd2fe7','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 21',1798914034595,21,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',23,'msg_a33fd8ec1e0d585b1fa8','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 22',1798914034595,22,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',24,'msg_44275e9b95adf566cfdd','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 23',1798914034595,23,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',25,'msg_b510ad68e01a8dcbcbe3','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 24',1798914034595,24,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',26,'msg_1dbdd24f6b54394624ae','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 25',1798914034595,25,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',27,'msg_e36b7915cda73977106f','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 26',1798914034595,26,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',28,'msg_5f6bcb393e1ef9bda778','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 27',1798914034595,27,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',29,'msg_84f19dd3e5afb086c5c0','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 28',1798914034595,28,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',30,'msg_94d8a6f9de14319f32a5','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 29',1798914034595,29,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',31,'msg_6604349c5a47ce366bdd','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 30',1798914034595,30,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',32,'msg_ea9510a2b470ca12c0bc','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 31',1798914034595,31,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',33,'msg_bc545619123e6c9c35f1','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 32',1798914034595,32,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',34,'msg_3d4b928323cb15e6883d','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 33',1798914034595,33,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',35,'msg_81772771e09940d3ca3e','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 34',1798914034595,34,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',36,'msg_b9b59d653436ddfd8dc0','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 35',1798914034595,35,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',37,'msg_942c093da23c8386cbae','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 36',1798914034595,36,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',38,'msg_a07c94de06389476347f','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 37',1798914034595,37,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',39,'msg_f7e003d9fd5ef4f973b4','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 38',1798914034595,38,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',40,'msg_43a4a750ac35afd187c6','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 39',1798914034595,39,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',41,'msg_363213fa876d9b69f528','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 40',1798914034595,40,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',42,'msg_2be3f187c374b04dc6f4','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 41',1798914034595,41,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',43,'msg_e899d7594f08e3c52a03','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 42',1798914034595,42,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',44,'msg_5f30ead0bb92b816b84b','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 43',1798914034601,43,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',45,'msg_3dcc9a79cec17466b138','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 44',1798914034601,44,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',46,'msg_165b9d2f452a1aa3e044','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 45',1798914034601,45,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',47,'msg_062f1d58f3b15e23bdc1','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 46',1798914034601,46,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',48,'msg_8a80685773e9b376c426','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 47',1798914034601,47,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',49,'msg_d56b1a299ade3d776a8e','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 48',1798914034601,48,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',50,'msg_7e3287a6ceecc1bc8f97','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 49',1798914034601,49,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',51,'msg_cc947ef5a7ebbec601fd','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 50',1798914034601,50,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',52,'msg_01f22d31333305a42414','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 51',1798914034601,51,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',53,'msg_427db159555590eb7681','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 52',1798914034601,52,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',54,'msg_87c0ab3a0dd3e2b3bdaf','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 53',1798914034601,53,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',55,'msg_547990509ba6558865f8','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 54',1798914034601,54,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',56,'msg_b71fa5f7b72bd33f4ec2','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 55',1798914034601,55,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',57,'msg_508d7b4196345a83d487','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 56',1798914034601,56,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',58,'msg_0334ce19f738d627b70f','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 57',1798914034601,57,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',59,'msg_5d5506ac1f563a0a0e99','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 58',1798914034601,58,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',60,'msg_06b1c8fefbc98ea859d7','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 59',1798914034601,59,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',61,'msg_23d0cd8421df88da3456','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 60',1798914034601,60,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',62,'msg_00ab81261f36175d81a1','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 61',1798914034601,61,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',63,'msg_524a686a719af3cddd8c','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 62',1798914034601,62,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',64,'msg_d9a9d2118f6039eb25a3','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 63',1798914034601,63,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',65,'msg_3f2d56676cf9ee1766c7','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 64',1798914034601,64,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',66,'msg_30b42c9c90058e16c580','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 65',1798914034601,65,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',67,'msg_a0bfa51806d97022fc14','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 66',1798914034601,66,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',68,'msg_365534a15d1bf8aeadaa','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 67',1798914034601,67,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',69,'msg_139810216b9d3162fb9a','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 68',1798914034601,68,0,1,NULL,NULL,NULL,0,0,NULL),('scp_730da7eeeeaada8f3753',70,'msg_6273c41dd8adb12d6d31','wsp_c565d32c3b311eb49a0d','mem_707f06b767ed6cc319d3',NULL,'message 69',1798914034601,69,0,1,NULL,NULL,NULL,0,0,NULL),('scp_94fda936d694eaf37222',1,'msg_1f98335d425d668a4686','wsp_c565d32c3b311eb49a0d','mem_1458f967d329edacc9ae',NULL,'hello there',1798914045712,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_ff5714b60e46718667e6',1,'msg_00a33aac8c7f5d18034f','wsp_c565d32c3b311eb49a0d','mem_7a6ece8d112c43ac358f',NULL,'hello there',1798914045710,0,0,1,NULL,NULL,NULL,0,0,NULL);

--
-- Table structure for table `scope_notification_settings`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `scope_notification_settings` (
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `mode` enum('active','quiet','mute','auto-wake','no-wake') COLLATE utf8mb4_0900_bin NOT NULL,
  PRIMARY KEY (`member_id`,`scope_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_notification_settings`
--

INSERT INTO `scope_notification_settings` VALUES ('mem_560db2765a7b1028086a','scp_730da7eeeeaada8f3753','mute');

--
-- Table structure for table `scopes`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `scopes` (
  `id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `workspace_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL DEFAULT '',
  `type` enum('channel','dm','thread') COLLATE utf8mb4_0900_bin NOT NULL DEFAULT 'channel',
  `visibility` enum('private','public') COLLATE utf8mb4_0900_bin NOT NULL DEFAULT 'private',
  `name` varchar(100) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `topic` varchar(500) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `dm_member_ids` varchar(1000) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `parent_scope_id` varchar(24) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `parent_message_id` varchar(24) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `created_by` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL DEFAULT '',
  `created_at` bigint NOT NULL DEFAULT '0',
  `archived` tinyint(1) NOT NULL DEFAULT '0',
  `restored_seq` bigint NOT NULL DEFAULT '0',
  `restored_activity_seq` bigint NOT NULL DEFAULT '0',
  `member_count` int NOT NULL DEFAULT '0',
  `is_large` tinyint(1) NOT NULL DEFAULT '0',
  `revision` bigint NOT NULL DEFAULT '0',
  `roster_pos` bigint NOT NULL DEFAULT '0',
  `version` bigint NOT NULL,
  `latest_seq` bigint NOT NULL,
  `latest_activity_seq` bigint NOT NULL,
  `latest_message_at` bigint NOT NULL,
  `live_seq` bigint NOT NULL,
  `live_author_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `live_other_seq` bigint NOT NULL,
  `markers_armed` tinyint(1) NOT NULL,
  `search_queued` tinyint(1) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_visibility` (`workspace_id`,`visibility`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scopes`
--

INSERT INTO `scopes` VALUES ('scp_065c408f22abcda1218f','wsp_c565d32c3b311eb49a0d','channel','public','general','Everything 🌍',NULL,NULL,NULL,'mem_5973a31791400de4ed3d',1798914034521,0,0,0,6,0,3,15,20,7,11,1798914056717,7,'mem_1458f967d329edacc9ae',0,1,1),('scp_17c00c52b7e8f7c472f9','wsp_c565d32c3b311eb49a0d','channel','public','Alerts',NULL,NULL,NULL,NULL,'mem_1458f967d329edacc9ae',1798914034542,0,0,0,3,0,3,3,3,0,3,0,0,'',0,1,0),('scp_2715c33bd5ba1a23714b','wsp_c565d32c3b311eb49a0d','dm','private',NULL,NULL,'mem_1458f967d329edacc9ae mem_fde8d31d9c86c03e9e89',NULL,NULL,'mem_1458f967d329edacc9ae',1798914045787,0,0,0,2,0,1,1,3,1,1,1798914045792,1,'mem_1458f967d329edacc9ae',0,1,0),('scp_4ab9c7cbad74b176ee16','wsp_c565d32c3b311eb49a0d','channel','private','orphan',NULL,NULL,NULL,NULL,'mem_7a6ece8d112c43ac358f',1798914034552,0,0,0,1,0,2,3,4,1,2,1798914045705,1,'mem_7a6ece8d112c43ac358f',0,1,0),('scp_54aa5846fef6f43fcedf','wsp_c565d32c3b311eb49a0d','dm','private',NULL,NULL,'mem_1458f967d329edacc9ae mem_adb24ab7ed8322bce282',NULL,NULL,'mem_1458f967d329edacc9ae',1798914034565,0,0,0,1,0,2,2,2,0,2,0,0,'',0,1,0),('scp_61e72dd1e43e38e8def3','wsp_c565d32c3b311eb49a0d','channel','private','old',NULL,NULL,NULL,NULL,'mem_1458f967d329edacc9ae',1798914034556,1,0,0,2,0,2,3,4,1,2,1798914045708,1,'mem_1458f967d329edacc9ae',0,1,0),('scp_64c7860fdb817928f984','wsp_c565d32c3b311eb49a0d','thread','private',NULL,NULL,NULL,'scp_065c408f22abcda1218f','msg_83c60b7ab885c5beb818','mem_560db2765a7b1028086a',1798914034647,0,0,0,3,0,1,1,2,1,1,1798914034647,1,'mem_560db2765a7b1028086a',0,1,0),('scp_730da7eeeeaada8f3753','wsp_c565d32c3b311eb49a0d','channel','public','alerts',NULL,NULL,NULL,NULL,'mem_1458f967d329edacc9ae',1798914034538,0,0,0,3,0,1,1,5,70,1,1798914034601,70,'mem_707f06b767ed6cc319d3',0,1,0),('scp_94fda936d694eaf37222','wsp_c565d32c3b311eb49a0d','dm','private',NULL,NULL,'mem_1458f967d329edacc9ae mem_560db2765a7b1028086a',NULL,NULL,'mem_1458f967d329edacc9ae',1798914034559,0,0,0,2,0,1,1,4,1,2,1798914045712,1,'mem_1458f967d329edacc9ae',0,1,0),('scp_dcec53c3bf9a912b966e','wsp_c565d32c3b311eb49a0d','channel','public','​',NULL,NULL,NULL,NULL,'mem_1458f967d329edacc9ae',1798914034546,0,0,0,2,0,1,1,1,0,1,0,0,'',0,1,0),('scp_ff5714b60e46718667e6','wsp_c565d32c3b311eb49a0d','dm','private',NULL,NULL,'mem_560db2765a7b1028086a mem_7a6ece8d112c43ac358f',NULL,NULL,'mem_560db2765a7b1028086a',1798914034572,0,0,0,1,0,2,3,4,1,2,1798914045710,1,'mem_7a6ece8d112c43ac358f',0,1,0);

--
-- Table structure for table `search_blocks`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `search_blocks` (
  `home_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `block` bigint NOT NULL,
  `docs` mediumblob NOT NULL,
  PRIMARY KEY (`home_id`,`block`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `search_blocks`
--

INSERT INTO `search_blocks` VALUES ('scp_065c408f22abcda1218f',0,0x9994B87363705F363463373836306664623831373932386639383401CF000001A2D7A1CBD7C41CE8B7BE43FDA8C6E0EF7509F894C70366AA57307D927C6D2BE200AA0194A003CF000001A2D7A1CBEAC40C67AA281F6C0BBE37A16CB0B594A001CF000001A2D7A1CBBDC414B8F3303FB91AA1703C456DE6F0E9BE1CA16CB0B594A002CF000001A2D7A1CBD4C45808C53D73963D9661B0321F7A1483A5E9D114B4F69FBDBC8AEFDA7A5A06828BF07185BB66FA055A4CA16CB0B511CA8A6636856E71701505221B0ECF0B6B7BEC0FC9E489F57805918D4FBD7F10805ABCFAF6298F4610E643D794A003CF000001A2D7A1CBEAC40CE8B7BE43B2183EF1A16CB0B594A004CF000001A2D7A1CBEEC4143C456DE635C246D53CEAE2972747FC56A16CB0B594A005CF000001A2D7A1F744C4085D34EF6FA16CB0B594A006CF000001A2D7A1F756C41C94C70366FADBB188BAC42AA907F59B6D0805FD755D34EF6FA16CB0B594A007CF000001A2D7A2220DC40C5647A3BE4C198751A16CB0B5),('scp_2715c33bd5ba1a23714b',0,0x9194A001CF000001A2D7A1F760C41468DA8DAEEF7509F83C456DE6826DD667A16CB0B5),('scp_4ab9c7cbad74b176ee16',0,0x9194A001CF000001A2D7A1F709C40C3610A6865A2FE9966D1F51CB),('scp_61e72dd1e43e38e8def3',0,0x9194A001CF000001A2D7A1F70CC40C3610A6865A2FE996A16CB0B5),('scp_730da7eeeeaada8f3753',0,0xDC004094A001CF000001A2D7A1CB9EC40CB6BD307FF4DBDF217EC5864294A002CF000001A2D7A1CBA3C40CB6BD307F83DCEFB77EC5864294A003CF000001A2D7A1CBA3C40CB6BD307F1AD5BE0D7EC5864294A004CF000001A2D7A1CBA3C40CB6BD307F6DD28E9B7EC5864294A005CF000001A2D7A1CBA3C40CB6BD307FF3B61B387EC5864294A006CF000001A2D7A1CBA3C40CB6BD307F84B12BAE7EC5864294A007CF000001A2D7A1CBA3C40CB6BD307F1DB87A147EC5864294A008CF000001A2D7A1CBA3C40CB6BD307F6ABF4A827EC5864294A009CF000001A2D7A1CBA3C40CB6BD307FFA0057137EC5864294A00ACF000001A2D7A1CBA3C40CB6BD307F8D0767857EC5864294A00BCF000001A2D7A1CBA3C40CB6BD307FA15D25E17EC5864294A00CCF000001A2D7A1CBA3C40CB6BD307FD65A15777EC5864294A00DCF000001A2D7A1CBA3C40CB6BD307F4F5344CD7EC5864294A00ECF000001A2D7A1CBA3C40CB6BD307F3854745B7EC5864294A00FCF000001A2D7A1CBA3C40CB6BD307FA630E1F87EC5864294A010CF000001A2D7A1CBA3C40CB6BD307FD137D16E7EC5864294A011CF000001A2D7A1CBA3C40CB6BD307F483E80D47EC5864294A012CF000001A2D7A1CBA3C40CB6BD307F3F39B0427EC5864294A013CF000001A2D7A1CBA3C40CB6BD307FAF86ADD37EC5864294A014CF000001A2D7A1CBA3C40CB6BD307FD8819D457EC5864294A015CF000001A2D7A1CBA3C40CB6BD307F8A7076227EC5864294A016CF000001A2D7A1CBA3C40CB6BD307FFD7746B47EC5864294A017CF000001A2D7A1CBA3C40CB6BD307F647E170E7EC5864294A018CF000001A2D7A1CBA3C40CB6BD307F137927987EC5864294A019CF000001A2D7A1CBA3C40CB6BD307F8D1DB23B7EC5864294A01ACF000001A2D7A1CBA3C40CB6BD307FFA1A82AD7EC5864294A01BCF000001A2D7A1CBA3C40CB6BD307F6313D3177EC5864294A01CCF000001A2D7A1CBA3C40CB6BD307F1414E3817EC5864294A01DCF000001A2D7A1CBA3C40CB6BD307F84ABFE107EC5864294A01ECF000001A2D7A1CBA3C40CB6BD307FF3ACCE867EC5864294A01FCF000001A2D7A1CBA3C40CB6BD307F936B47637EC5864294A020CF000001A2D7A1CBA3C40CB6BD307FE46C77F57EC5864294A021CF000001A2D7A1CBA3C40CB6BD307F7D65264F7EC5864294A022CF000001A2D7A1CBA3C40CB6BD307F0A6216D97EC5864294A023CF000001A2D7A1CBA3C40CB6BD307F9406837A7EC5864294A024CF000001A2D7A1CBA3C40CB6BD307FE301B3EC7EC5864294A025CF000001A2D7A1CBA3C40CB6BD307F7A08E2567EC5864294A026CF000001A2D7A1CBA3C40CB6BD307F0D0FD2C07EC5864294A027CF000001A2D7A1CBA3C40CB6BD307F9DB0CF517EC5864294A028CF000001A2D7A1CBA3C40CB6BD307FEAB7FFC77EC5864294A029CF000001A2D7A1CBA3C40CB6BD307FDC2AD1A47EC5864294A02ACF000001A2D7A1CBA3C40CB6BD307FAB2DE1327EC5864294A02BCF000001A2D7A1CBA3C40CB6BD307F3224B0887EC5864294A02CCF000001A2D7A1CBA9C40CB6BD307F4523801E7EC5864294A02DCF000001A2D7A1CBA9C40CB6BD307FDB4715BD7EC5864294A02ECF000001A2D7A1CBA9C40CB6BD307FAC40252B7EC5864294A02FCF000001A2D7A1CBA9C40CB6BD307F354974917EC5864294A030CF000001A2D7A1CBA9C40CB6BD307F424E44077EC5864294A031CF000001A2D7A1CBA9C40CB6BD307FD2F159967EC5864294A032CF000001A2D7A1CBA9C40CB6BD307FA5F669007EC5864294A033CF000001A2D7A1CBA9C40CB6BD307FC531E0E57EC5864294A034CF000001A2D7A1CBA9C40CB6BD307FB236D0737EC5864294A035CF000001A2D7A1CBA9C40CB6BD307F2B3F81C97EC5864294A036CF000001A2D7A1CBA9C40CB6BD307F5C38B15F7EC5864294A037CF000001A2D7A1CBA9C40CB6BD307FC25C24FC7EC5864294A038CF000001A2D7A1CBA9C40CB6BD307FB55B146A7EC5864294A039CF000001A2D7A1CBA9C40CB6BD307F2C5245D07EC5864294A03ACF000001A2D7A1CBA9C40CB6BD307F5B5575467EC5864294A03BCF000001A2D7A1CBA9C40CB6BD307FCBEA68D77EC5864294A03CCF000001A2D7A1CBA9C40CB6BD307FBCED58417EC5864294A03DCF000001A2D7A1CBA9C40CB6BD307FEE1CB3267EC5864294A03ECF000001A2D7A1CBA9C40CB6BD307F991B83B07EC5864294A03FCF000001A2D7A1CBA9C40CB6BD307F0012D20A7EC5864294A040CF000001A2D7A1CBA9C40CB6BD307F7715E29C7EC58642),('scp_730da7eeeeaada8f3753',1,0x9694A041CF000001A2D7A1CBA9C40CB6BD307FE971773F7EC5864294A042CF000001A2D7A1CBA9C40CB6BD307F9E7647A97EC5864294A043CF000001A2D7A1CBA9C40CB6BD307F077F16137EC5864294A044CF000001A2D7A1CBA9C40CB6BD307F707826857EC5864294A045CF000001A2D7A1CBA9C40CB6BD307FE0C73B147EC5864294A046CF000001A2D7A1CBA9C40CB6BD307F97C00B827EC58642),('scp_94fda936d694eaf37222',0,0x9194A001CF000001A2D7A1F710C40C3610A6865A2FE996A16CB0B5),('scp_ff5714b60e46718667e6',0,0x9194A001CF000001A2D7A1F70EC40C3610A6865A2FE9966D1F51CB);

--
-- Table structure for table `search_embedding_queue`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `search_embedding_queue` (
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `after_seq` bigint NOT NULL,
  `through_seq` bigint NOT NULL,
  `pos` bigint NOT NULL,
  `lease_ends_at` bigint NOT NULL,
  PRIMARY KEY (`scope_id`,`after_seq`,`through_seq`,`pos`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `search_embedding_queue`
--

INSERT INTO `search_embedding_queue` VALUES ('scp_065c408f22abcda1218f',6,7,18,0);

--
-- Table structure for table `search_embeddings`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `search_embeddings` (
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `seq` bigint NOT NULL,
  `model` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `body_digest` varchar(32) COLLATE utf8mb4_0900_bin NOT NULL,
  `embedding` blob NOT NULL,
  PRIMARY KEY (`scope_id`,`seq`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `search_embeddings`
--

INSERT INTO `search_embeddings` VALUES ('scp_065c408f22abcda1218f',1,'mdl_f26d11ef5c44a09cb611','5922a940364fd6ca32c8141cb6061984',0x9A99193FCDCC4C3F),('scp_065c408f22abcda1218f',2,'mdl_f26d11ef5c44a09cb611','31d9a90062f7f7a95db0b243c399c4b2',0x9A99193FCDCC4C3F),('scp_065c408f22abcda1218f',3,'mdl_f26d11ef5c44a09cb611','d44306ad802118d0f362cbeaded502b7',0x9A99193FCDCC4C3F),('scp_065c408f22abcda1218f',5,'mdl_f26d11ef5c44a09cb611','6d375045a19d64666fb4ff0b837270c1',0x9A99193FCDCC4C3F),('scp_065c408f22abcda1218f',6,'mdl_f26d11ef5c44a09cb611','b7a3cd1acf2b5310ee5d670e99b4f56f',0x9A99193FCDCC4C3F),('scp_2715c33bd5ba1a23714b',1,'mdl_f26d11ef5c44a09cb611','c79f8ff1987918c87a9f6d77d4450fbd',0x9A99193FCDCC4C3F),('scp_4ab9c7cbad74b176ee16',1,'mdl_f26d11ef5c44a09cb611','622798f37f6038550a1d0f38f084ea5a',0x9A99193FCDCC4C3F),('scp_61e72dd1e43e38e8def3',1,'mdl_f26d11ef5c44a09cb611','622798f37f6038550a1d0f38f084ea5a',0x9A99193FCDCC4C3F),('scp_64c7860fdb817928f984',1,'mdl_f26d11ef5c44a09cb611','5c9950544e346b6ba36c9bbe2d528f33',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',1,'mdl_f26d11ef5c44a09cb611','a60a0e459806d9d9f6d983993ad793fa',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',2,'mdl_f26d11ef5c44a09cb611','b33c7b346cd5f9757356abc2e0295da4',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',3,'mdl_f26d11ef5c44a09cb611','46400375ebecd87371fb685346c296d8',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',4,'mdl_f26d11ef5c44a09cb611','792d54da14cdcd6a47b9bbf90b56b84e',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',5,'mdl_f26d11ef5c44a09cb611','89de475cfef6651d3964be2bd38ee486',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',6,'mdl_f26d11ef5c44a09cb611','0039051559d505e1333bdfd0942d5fa1',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',7,'mdl_f26d11ef5c44a09cb611','6f72aef52f0424d8a79039c3b05f18f2',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',8,'mdl_f26d11ef5c44a09cb611','71da1811446b1647f6088deebf923564',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',9,'mdl_f26d11ef5c44a09cb611','b444487d2ecf2a5b328ae888956b7113',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',10,'mdl_f26d11ef5c44a09cb611','1555c917336835070ca1df4ac4488f74',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',11,'mdl_f26d11ef5c44a09cb611','031a584821dffc60da0907fc45c8d834',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',12,'mdl_f26d11ef5c44a09cb611','b492b8120c1b6537e58ba23f5f248cf8',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',13,'mdl_f26d11ef5c44a09cb611','2e311e54ef132c301f79aa3e3aa659bc',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',14,'mdl_f26d11ef5c44a09cb611','d1fa53741d182ed9bef6367fa9d5e39b',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',15,'mdl_f26d11ef5c44a09cb611','90515b9dd53ed408cc61f07ef3d51ca2',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',16,'mdl_f26d11ef5c44a09cb611','44f8c979999aa940c0c458d7a21dd2ac',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',17,'mdl_f26d11ef5c44a09cb611','8022a4d0d7155c6a40e923e9f8360afb',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',18,'mdl_f26d11ef5c44a09cb611','ad931c50ebd23433afdc9b26c719de8c',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',19,'mdl_f26d11ef5c44a09cb611','ac05aab0429eedd6ce38d8bb7245d330',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',20,'mdl_f26d11ef5c44a09cb611','2be13946f119d0a9a233cb105570ecfd',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',21,'mdl_f26d11ef5c44a09cb611','70be4a1f3d67a2b8749291a2f0138a63',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',22,'mdl_f26d11ef5c44a09cb611','b9ad62ea6e63ae257b166be7264bec06',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',23,'mdl_f26d11ef5c44a09cb611','077d2ddf13fba2b56bf64a3c5ad6e602',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',24,'mdl_f26d11ef5c44a09cb611','9301cf198e956cf91ee7ed614b732e59',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',25,'mdl_f26d11ef5c44a09cb611','be510982877b0acce6d181c1670776a0',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',26,'mdl_f26d11ef5c44a09cb611','e9ed34bf19d06058d70e3e434f506d1d',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',27,'mdl_f26d11ef5c44a09cb611','dc4852ee7d7261c59d80fa097d4c1067',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',28,'mdl_f26d11ef5c44a09cb611','e4921e765f53303ab53ff7c94949c037',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',29,'mdl_f26d11ef5c44a09cb611','4ead96cd74b182792514bdfe29097e20',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',30,'mdl_f26d11ef5c44a09cb611','c58862a4cf774a1bd11dd6b9bffbfcd0',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',31,'mdl_f26d11ef5c44a09cb611','809e2c49d05573421cb7526c501305ba',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',32,'mdl_f26d11ef5c44a09cb611','5c6b7781bc7e840182cb3823a8e37a7b',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',33,'mdl_f26d11ef5c44a09cb611','1d694ac169a2c5170b328daa1966f77c',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',34,'mdl_f26d11ef5c44a09cb611','adeaccce1fcc7600dd86c109ecf7ed93',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',35,'mdl_f26d11ef5c44a09cb611','0f0811699ea54fd150068a24a0ea2c1b',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',36,'mdl_f26d11ef5c44a09cb611','b1855ec6dd8fc71401b0d48a9370f9f8',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',37,'mdl_f26d11ef5c44a09cb611','55f04b2eea48450834a3ff60d18afc14',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',38,'mdl_f26d11ef5c44a09cb611','962d379c28c16e600af7cd4e35c311d1',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',39,'mdl_f26d11ef5c44a09cb611','9f194593cf2f52b60fb4147a3484430a',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',40,'mdl_f26d11ef5c44a09cb611','0465285ac923726ae42661d8fe651076',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',41,'mdl_f26d11ef5c44a09cb611','f44cfd152230c8f0c5f1cf0c33936c53',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',42,'mdl_f26d11ef5c44a09cb611','50b5115a3d12a88a6f71f9b57d92209a',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',43,'mdl_f26d11ef5c44a09cb611','78dc525cb201b6c6e1367d0f251d32ef',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',44,'mdl_f26d11ef5c44a09cb611','c27ddb3aa58abc5a5bae1782e24da6b1',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',45,'mdl_f26d11ef5c44a09cb611','c512422e8909455f99cf98df42d6be4f',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',46,'mdl_f26d11ef5c44a09cb611','cde52820a9cb21187940c9c9496d5ac0',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',47,'mdl_f26d11ef5c44a09cb611','4ef24d07b8d59a996dc19c1fa1ceadc7',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',48,'mdl_f26d11ef5c44a09cb611','661db4ce388e8c8a73dbc50a7226f451',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',49,'mdl_f26d11ef5c44a09cb611','9d298f6dfa4feadd6ca072235f5cca03',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',50,'mdl_f26d11ef5c44a09cb611','8804e02367e02528be455970f3350790',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',51,'mdl_f26d11ef5c44a09cb611','01cd448dc46f47ee8c03020f242de964',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',52,'mdl_f26d11ef5c44a09cb611','059ad550790a7b7b97697ad97b1b62a4',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',53,'mdl_f26d11ef5c44a09cb611','1917958c90df68f993dbb4b5c5c4ad59',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',54,'mdl_f26d11ef5c44a09cb611','ff0def57e663468e36b32be584d74bab',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',55,'mdl_f26d11ef5c44a09cb611','3f7d11ffdf7a4160e15428f71a47411c',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',56,'mdl_f26d11ef5c44a09cb611','ce18cbffa1c9667f3072797ba882409f',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',57,'mdl_f26d11ef5c44a09cb611','090844e90af1453f8d3bce66d9ea110e',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',58,'mdl_f26d11ef5c44a09cb611','a5e7b7431a99aaedadf279ea23b00973',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',59,'mdl_f26d11ef5c44a09cb611','c62ce73f147b89fea0d209bb7de6ac13',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',60,'mdl_f26d11ef5c44a09cb611','76bc1b1f24cafefc2794218c085f0713',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',61,'mdl_f26d11ef5c44a09cb611','0a2706f9646b07ce95380fd31928bcd0',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',62,'mdl_f26d11ef5c44a09cb611','b4b0f9cb52c2d6221c23d4f8bdb92f11',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',63,'mdl_f26d11ef5c44a09cb611','db8b785fb1b97e828fe92af7aa990da6',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',64,'mdl_f26d11ef5c44a09cb611','1d1880ad7d422f09aac18ee5fb80227f',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',65,'mdl_f26d11ef5c44a09cb611','2e328e1b188ac71e426f974c5dd78f4a',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',66,'mdl_f26d11ef5c44a09cb611','95ae2f84bc1d48fe5c15fbab2516cf2d',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',67,'mdl_f26d11ef5c44a09cb611','229e8641634b68426f39cd11994b6a57',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',68,'mdl_f26d11ef5c44a09cb611','09ba99950c13792b7b263b36d7280dd0',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',69,'mdl_f26d11ef5c44a09cb611','8b2c5bea6669212ed77ffbcdb24012ff',0x9A99193FCDCC4C3F),('scp_730da7eeeeaada8f3753',70,'mdl_f26d11ef5c44a09cb611','034e6b1e58bc16899d47b50fda3f2438',0x9A99193FCDCC4C3F),('scp_94fda936d694eaf37222',1,'mdl_f26d11ef5c44a09cb611','622798f37f6038550a1d0f38f084ea5a',0x9A99193FCDCC4C3F),('scp_ff5714b60e46718667e6',1,'mdl_f26d11ef5c44a09cb611','622798f37f6038550a1d0f38f084ea5a',0x9A99193FCDCC4C3F);

--
-- Table structure for table `search_heads`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `search_heads` (
  `home_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `open_block` bigint NOT NULL,
  `spans` mediumblob NOT NULL,
  PRIMARY KEY (`home_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `search_heads`
--

INSERT INTO `search_heads` VALUES ('scp_065c408f22abcda1218f',0,0x9292CF000001A2D7A1CBBDCF000001A2D7A2220D80),('scp_2715c33bd5ba1a23714b',0,0x9292CF000001A2D7A1F760CF000001A2D7A1F76080),('scp_4ab9c7cbad74b176ee16',0,0x9292CF000001A2D7A1F709CF000001A2D7A1F70980),('scp_61e72dd1e43e38e8def3',0,0x9292CF000001A2D7A1F70CCF000001A2D7A1F70C80),('scp_730da7eeeeaada8f3753',1,0x9292CF000001A2D7A1CBA9CF000001A2D7A1CBA9810092CF000001A2D7A1CB9ECF000001A2D7A1CBA9),('scp_94fda936d694eaf37222',0,0x9292CF000001A2D7A1F710CF000001A2D7A1F71080),('scp_ff5714b60e46718667e6',0,0x9292CF000001A2D7A1F70ECF000001A2D7A1F70E80);

--
-- Table structure for table `search_queue`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `search_queue` (
  `home_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `seq` bigint NOT NULL,
  `pos` bigint NOT NULL,
  `activity_seq` bigint NOT NULL,
  PRIMARY KEY (`home_id`,`scope_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `search_queue`
--

INSERT INTO `search_queue` VALUES ('scp_065c408f22abcda1218f','scp_065c408f22abcda1218f',7,18,11);

--
-- Table structure for table `search_shelves`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `search_shelves` (
  `home_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `shelf` bigint NOT NULL,
  `part` int NOT NULL,
  `terms` mediumblob NOT NULL,
  PRIMARY KEY (`home_id`,`shelf`,`part`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `search_shelves`
--

INSERT INTO `search_shelves` VALUES ('scp_730da7eeeeaada8f3753',0,0,0x00000000000001A2D7A1CB9E000001A2D7A1CBA90000000C0012D20A0D0FD2C00A6216D9),('scp_730da7eeeeaada8f3753',0,1,0x00000000000001A2D7A1CB9E000001A2D7A1CBA9000000101414E3811AD5BE0D1DB87A1413792798),('scp_730da7eeeeaada8f3753',0,2,0x00000000000001A2D7A1CB9E000001A2D7A1CBA9000000082B3F81C92C5245D0),('scp_730da7eeeeaada8f3753',0,3,0x00000000000001A2D7A1CB9E000001A2D7A1CBA9000000103224B088354974913F39B0423854745B),('scp_730da7eeeeaada8f3753',0,4,0x00000000000001A2D7A1CB9E000001A2D7A1CBA900000010424E44074523801E4F5344CD483E80D4),('scp_730da7eeeeaada8f3753',0,5,0x00000000000001A2D7A1CB9E000001A2D7A1CBA9000000085B5575465C38B15F),('scp_730da7eeeeaada8f3753',0,6,0x00000000000001A2D7A1CB9E000001A2D7A1CBA9000000106ABF4A82647E170E6313D3176DD28E9B),('scp_730da7eeeeaada8f3753',0,7,0x00000000000001A2D7A1CB9E000001A2D7A1CBA9000000107715E29C7EC586427D65264F7A08E256),('scp_730da7eeeeaada8f3753',0,8,0x00000000000001A2D7A1CB9E000001A2D7A1CBA9000000188D07678584ABFE108A70762284B12BAE83DCEFB78D1DB23B),('scp_730da7eeeeaada8f3753',0,9,0x00000000000001A2D7A1CB9E000001A2D7A1CBA900000010991B83B09DB0CF51936B47639406837A),('scp_730da7eeeeaada8f3753',0,10,0x00000000000001A2D7A1CB9E000001A2D7A1CBA900000018A5F66900AC40252BAB2DE132AF86ADD3A15D25E1A630E1F8),('scp_730da7eeeeaada8f3753',0,11,0x00000000000001A2D7A1CB9E000001A2D7A1CBA900000010BCED5841B55B146AB236D073B6BD307F),('scp_730da7eeeeaada8f3753',0,12,0x00000000000001A2D7A1CB9E000001A2D7A1CBA90000000CCBEA68D7C531E0E5C25C24FC),('scp_730da7eeeeaada8f3753',0,13,0x00000000000001A2D7A1CB9E000001A2D7A1CBA900000018D2F15996DC2AD1A4DB4715BDD8819D45D137D16ED65A1577),('scp_730da7eeeeaada8f3753',0,14,0x00000000000001A2D7A1CB9E000001A2D7A1CBA900000010EE1CB326EAB7FFC7E301B3ECE46C77F5),('scp_730da7eeeeaada8f3753',0,15,0x00000000000001A2D7A1CB9E000001A2D7A1CBA900000018F3ACCE86FA005713F4DBDF21FA1A82ADFD7746B4F3B61B38);

--
-- Table structure for table `server_secrets`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `server_secrets` (
  `name` varchar(32) COLLATE utf8mb4_0900_bin NOT NULL,
  `secret` varchar(64) COLLATE utf8mb4_0900_bin NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `server_secrets`
--

INSERT INTO `server_secrets` VALUES ('history','dd470b17d645e760f037fa61729666760ff2e3a458673c648732dcb297076f87'),('sync_cursor_key','a323608f757a813e13f79cbf14d69949945382d8432314e32105db0677490710');

--
-- Table structure for table `servers`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `servers` (
  `id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `beat` bigint NOT NULL,
  `hints_published` bigint NOT NULL,
  `stopped` tinyint(1) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `servers`
--

INSERT INTO `servers` VALUES ('srv_580197b86efd2aa95494',26,60,1);

--
-- Table structure for table `users`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `users` (
  `id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `name` varchar(100) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` bigint NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `users`
--

INSERT INTO `users` VALUES ('usr_1f0a3871b77e4c7f494e','alice',1798914034487),('usr_34aac39a8be20cd1a7ec','gone',1798914034499),('usr_70b5fe599b49bd79e79b','guest',1798914034496),('usr_7a1d667cf9ed6a9224d0','bob',1798914034491),('usr_cb6bfef86474c0423fe3','owner',1798914033521);

--
-- Table structure for table `workspace_event_cursors`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `workspace_event_cursors` (
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `folded_event_seq` bigint NOT NULL,
  `folded_nonce` bigint NOT NULL,
  `member_revision` bigint NOT NULL,
  `floor_event_seq` bigint NOT NULL,
  `floor_nonce` bigint NOT NULL,
  PRIMARY KEY (`member_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `workspace_event_cursors`
--

INSERT INTO `workspace_event_cursors` VALUES ('mem_1458f967d329edacc9ae',111,67134566671446,1,0,0),('mem_560db2765a7b1028086a',122,64020805397099,2,87,133634141506331),('mem_5973a31791400de4ed3d',0,0,1,0,0),('mem_707f06b767ed6cc319d3',0,0,1,0,0),('mem_7a6ece8d112c43ac358f',0,0,1,0,0),('mem_adb24ab7ed8322bce282',23,54389670502021,1,0,0),('mem_fde8d31d9c86c03e9e89',0,0,1,0,0);

--
-- Table structure for table `workspace_members`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `workspace_members` (
  `id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `workspace_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `user_id` varchar(24) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `kind` enum('human','agent','service') COLLATE utf8mb4_0900_bin NOT NULL,
  `machine_id` varchar(24) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `name` varchar(100) COLLATE utf8mb4_0900_bin NOT NULL,
  `role` enum('owner','admin','member','guest') COLLATE utf8mb4_0900_bin NOT NULL,
  `state` enum('active','leaving','removed') COLLATE utf8mb4_0900_bin NOT NULL,
  `revision` bigint NOT NULL,
  `created_at` bigint NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `by_user` (`user_id`,`workspace_id`),
  KEY `by_state` (`state`,`workspace_id`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `workspace_members`
--

INSERT INTO `workspace_members` VALUES ('mem_1458f967d329edacc9ae','wsp_c565d32c3b311eb49a0d','usr_1f0a3871b77e4c7f494e','human',NULL,'alice','admin','active',1,1798914034489),('mem_560db2765a7b1028086a','wsp_c565d32c3b311eb49a0d','usr_7a1d667cf9ed6a9224d0','human',NULL,'bob','admin','active',2,1798914034495),('mem_5973a31791400de4ed3d','wsp_c565d32c3b311eb49a0d','usr_cb6bfef86474c0423fe3','human',NULL,'owner','owner','active',1,1798914034483),('mem_707f06b767ed6cc319d3','wsp_c565d32c3b311eb49a0d',NULL,'service',NULL,'ci','member','active',1,1798914034507),('mem_7a6ece8d112c43ac358f','wsp_c565d32c3b311eb49a0d',NULL,'human',NULL,'gone','member','removed',1,1798914034500),('mem_adb24ab7ed8322bce282','wsp_c565d32c3b311eb49a0d','usr_70b5fe599b49bd79e79b','human',NULL,'guest','guest','active',1,1798914034498),('mem_fde8d31d9c86c03e9e89','wsp_c565d32c3b311eb49a0d',NULL,'agent','mch_0e7dff69f513a310d69c','bot','member','active',1,1798914034505);

--
-- Table structure for table `workspaces`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `workspaces` (
  `id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `name` varchar(100) COLLATE utf8mb4_0900_bin NOT NULL,
  `owner_count` int NOT NULL,
  `created_at` bigint NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `workspaces`
--

INSERT INTO `workspaces` VALUES ('wsp_c565d32c3b311eb49a0d','team',1,1798914034483);
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

-- Dump completed on 2027-01-02 18:20:58
