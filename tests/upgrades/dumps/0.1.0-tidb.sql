-- AgentTeam IM backup {"made_at":"2027-01-02T18:20:56Z","migrations":[1,10001]}
-- MySQL dump 10.13  Distrib 8.4.2, for Linux (x86_64)
--
-- Host: 127.0.0.1    Database: agentteam_test_4a7ad32972b1
-- ------------------------------------------------------
-- Server version	8.0.11-TiDB-v8.4.0-this-is-a-placeholder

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
  PRIMARY KEY (`id`) /*T![clustered_index] CLUSTERED */,
  KEY `by_owner` (`owner_id`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `auth_tokens`
--

INSERT INTO `auth_tokens` VALUES ('tok_17b1a9f98ff603a592d9',0x17B1A9F98FF603A592D90CF8F82AB76B70A4102578FE8D6C20555490E51EB6DE,'usr_489c9b10b0488c1fd89d',1798914031427),('tok_67fe3812abf25131bb3c',0x67FE3812ABF25131BB3C740CE8741784BE3788B8BB8C3297A77C525500188D99,'mch_f9088a7d27cda1f8ea12',1798914031473),('tok_81bcaa5cee413795cfad',0x81BCAA5CEE413795CFAD3734CF026C5AE935E3D486DD0174FA69F7848F6E5ED9,'mem_3c8b01308348083ec186',1798914031529),('tok_83e24d6c6eef09d3a9de',0x83E24D6C6EEF09D3A9DE35488AB7C15B8285AECA3CD3663DE9404EB779575BC5,'usr_95c9c1ff3a42af09b6fb',1798914031390),('tok_8aee20cfeca0427cdd5d',0x8AEE20CFECA0427CDD5D973F692EE3EEE1621FBA1F69FB8F47207ADC73C5348E,'mem_1a9777f2c1a664046e4b',1798914031514),('tok_b33ab1519c09f618b767',0xB33AB1519C09F618B7677A5FE0CCE5CE225DBAD4240DDCF95601FDB1DFD1FED9,'usr_c2f47b48c6ce5618227b',1798914031410),('tok_d262f65c776df343fddb',0xD262F65C776DF343FDDB08400B11F19271FA4A81224FB832C4056C634E503350,'usr_6f8bd4332926b9fb8c0f',1798914029830),('tok_ef55be35f0c6754ba7db',0xEF55BE35F0C6754BA7DB3363B607BABAE683AD6E386F595A86E9D115F226E8D9,'usr_3eb6ce4ef8c9d012ba19',1798914031442);

--
-- Table structure for table `im_conversation_index`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `im_conversation_index` (
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `sort_key` bigint NOT NULL,
  PRIMARY KEY (`member_id`,`scope_id`) /*T![clustered_index] CLUSTERED */,
  KEY `by_order` (`member_id`,`sort_key`,`scope_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `im_conversation_index`
--

INSERT INTO `im_conversation_index` VALUES ('mem_1a9777f2c1a664046e4b','scp_21e155b57ccf5a16dd4e',1127698820886209),('mem_1a9777f2c1a664046e4b','scp_abc3dd19886a04a4460d',1127698820874195),('mem_30fbaeacc2097caf5fbc','scp_4e6fc1307c7d53a888bc',1127698820874640),('mem_30fbaeacc2097caf5fbc','scp_4f5a3738d2691901cf74',1127698820875008),('mem_30fbaeacc2097caf5fbc','scp_a061a05e81bdd3c038c6',1798914031723),('mem_30fbaeacc2097caf5fbc','scp_a0c860559670bc072514',2253598727728459),('mem_30fbaeacc2097caf5fbc','scp_abc3dd19886a04a4460d',1127698820896798),('mem_30fbaeacc2097caf5fbc','scp_c480fa5fa292d9e3d472',1127698820885787),('mem_30fbaeacc2097caf5fbc','scp_f4be70e126f7fc0c70d3',1127698820885819),('mem_30fbaeacc2097caf5fbc','scp_fcc0ac7674fddb044e53',1127698820885982),('mem_3c8b01308348083ec186','scp_4e6fc1307c7d53a888bc',1127698820874305),('mem_3c8b01308348083ec186','scp_abc3dd19886a04a4460d',1127698820874195),('mem_3c8b01308348083ec186','scp_fcc0ac7674fddb044e53',1127698820874326),('mem_5173467b61417f3ce1eb','scp_4f5a3738d2691901cf74',1127698820875008),('mem_5173467b61417f3ce1eb','scp_abc3dd19886a04a4460d',1127698820896798),('mem_64cb5d6beffb2efeda26','scp_abc3dd19886a04a4460d',1127698820874195),('mem_723df7c86274f04786f9','scp_21e155b57ccf5a16dd4e',1127698820886233),('mem_723df7c86274f04786f9','scp_4e6fc1307c7d53a888bc',1127698820874640),('mem_723df7c86274f04786f9','scp_4f5a3738d2691901cf74',1127698820875008),('mem_723df7c86274f04786f9','scp_a061a05e81bdd3c038c6',1127698820874347),('mem_723df7c86274f04786f9','scp_a0c860559670bc072514',1127698820885835),('mem_723df7c86274f04786f9','scp_a269c8487b59e2094cdd',1127698820874454),('mem_723df7c86274f04786f9','scp_abc3dd19886a04a4460d',1127698820896798),('mem_723df7c86274f04786f9','scp_fcc0ac7674fddb044e53',1127698820874326);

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
  PRIMARY KEY (`member_id`,`client_id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `im_stream_cursors`
--

INSERT INTO `im_stream_cursors` VALUES ('mem_30fbaeacc2097caf5fbc','phone',120,0,'gen_99c9d623aa92d0191cc7',1798914043487),('mem_30fbaeacc2097caf5fbc','workspace-im:v1:wsp_e952e8dfdc31a6bb61a3:usr_c2f47b48c6ce5618227b:tab',120,120,'gen_99c9d623aa92d0191cc7',1798914043529);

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
  PRIMARY KEY (`member_id`,`first_event_seq`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `im_stream_events`
--

INSERT INTO `im_stream_events` VALUES ('mem_30fbaeacc2097caf5fbc',88,88,60719790270956,'[[\"log\",\"scp_abc3dd19886a04a4460d\",1,2,0,2]]',0),('mem_30fbaeacc2097caf5fbc',89,89,1268998684910,'[[\"log\",\"scp_abc3dd19886a04a4460d\",2,2,1,2]]',1798914032365),('mem_30fbaeacc2097caf5fbc',90,93,121610213343823,'[[\"log\",\"scp_abc3dd19886a04a4460d\",2,3,2,2],[\"open\",\"scp_4f5a3738d2691901cf74\",0,1,1,1],[\"list\",\"scp_4f5a3738d2691901cf74\",0,1,1,1],[\"log\",\"scp_4f5a3738d2691901cf74\",1,1,0,1]]',1798914032428),('mem_30fbaeacc2097caf5fbc',94,94,108650286031592,'[[\"log\",\"scp_abc3dd19886a04a4460d\",2,4,2,3]]',1798914032467),('mem_30fbaeacc2097caf5fbc',95,95,41994871703542,'[[\"log\",\"scp_abc3dd19886a04a4460d\",2,5,2,4]]',1798914032508),('mem_30fbaeacc2097caf5fbc',96,96,73928142992836,'[[\"log\",\"scp_abc3dd19886a04a4460d\",2,6,2,5]]',1798914032547),('mem_30fbaeacc2097caf5fbc',97,99,37574776923699,'[[\"log\",\"scp_abc3dd19886a04a4460d\",3,8,2,6]]',1798914032587),('mem_30fbaeacc2097caf5fbc',100,101,81615545541596,'[[\"log\",\"scp_abc3dd19886a04a4460d\",4,9,3,8]]',1798914032628),('mem_30fbaeacc2097caf5fbc',102,102,111889954914055,'[[\"log\",\"scp_abc3dd19886a04a4460d\",4,10,4,9]]',1798914043157),('mem_30fbaeacc2097caf5fbc',103,104,58436358666276,'[[\"log\",\"scp_c480fa5fa292d9e3d472\",1,1,0,1],[\"log\",\"scp_3daa74e930c20dcc8d24\",1,1,0,1]]',1798914043198),('mem_30fbaeacc2097caf5fbc',105,105,113686857249571,'[[\"log\",\"scp_f4be70e126f7fc0c70d3\",1,1,0,1]]',1798914043218),('mem_30fbaeacc2097caf5fbc',106,106,70379425590991,'[[\"log\",\"scp_a0c860559670bc072514\",1,1,0,1]]',1798914043223),('mem_30fbaeacc2097caf5fbc',107,108,126827904353349,'[[\"log\",\"scp_a0c860559670bc072514\",1,2,1,1],[\"read\",\"scp_a0c860559670bc072514\",1,2,1,2]]',1798914043247),('mem_30fbaeacc2097caf5fbc',109,110,114721848940697,'[[\"settings\",\"scp_4e6fc1307c7d53a888bc\",70,1,1,2],[\"list\",\"scp_a0c860559670bc072514\",1,2,1,3]]',1798914043288),('mem_30fbaeacc2097caf5fbc',111,111,20874979514190,'[[\"list\",\"scp_a061a05e81bdd3c038c6\",0,1,1,2]]',1798914043334),('mem_30fbaeacc2097caf5fbc',112,113,109015492109167,'[[\"close\",\"scp_fcc0ac7674fddb044e53\",0,2,1,2,4],[\"close\",\"scp_3daa74e930c20dcc8d24\",1,2,1,1,3]]',1798914043380),('mem_30fbaeacc2097caf5fbc',114,116,107549853279065,'[[\"role\",2],[\"open\",\"scp_fcc0ac7674fddb044e53\",0,3,3,3],[\"list\",\"scp_fcc0ac7674fddb044e53\",0,3,3,3]]',1798914043409),('mem_30fbaeacc2097caf5fbc',117,119,130407998231661,'[[\"log\",\"scp_abc3dd19886a04a4460d\",4,11,4,10],[\"log\",\"scp_c480fa5fa292d9e3d472\",1,2,1,1],[\"log\",\"scp_f4be70e126f7fc0c70d3\",1,2,1,1]]',1798914043457),('mem_30fbaeacc2097caf5fbc',120,120,28419666137702,'[[\"log\",\"scp_abc3dd19886a04a4460d\",5,11,4,11]]',1798914043485),('mem_30fbaeacc2097caf5fbc',121,122,133615911369938,'[[\"log\",\"scp_abc3dd19886a04a4460d\",7,11,5,11]]',1798914055243),('mem_5173467b61417f3ce1eb',1,23,76569653881540,'[[\"open\",\"scp_abc3dd19886a04a4460d\",0,1,1,1],[\"list\",\"scp_abc3dd19886a04a4460d\",0,1,1,1],[\"log\",\"scp_abc3dd19886a04a4460d\",7,11,0,1],[\"open\",\"scp_4f5a3738d2691901cf74\",0,1,1,1],[\"list\",\"scp_4f5a3738d2691901cf74\",0,1,1,1],[\"log\",\"scp_4f5a3738d2691901cf74\",1,1,0,1],[\"close\",\"scp_a269c8487b59e2094cdd\",0,2,1,2,0]]',1798914055260),('mem_723df7c86274f04786f9',1,111,138726894524837,'[[\"open\",\"scp_a061a05e81bdd3c038c6\",0,1,1,1],[\"list\",\"scp_a061a05e81bdd3c038c6\",0,1,1,1],[\"open\",\"scp_21e155b57ccf5a16dd4e\",0,1,1,1],[\"list\",\"scp_21e155b57ccf5a16dd4e\",0,1,1,1],[\"log\",\"scp_21e155b57ccf5a16dd4e\",1,1,0,1],[\"open\",\"scp_abc3dd19886a04a4460d\",0,1,1,1],[\"list\",\"scp_abc3dd19886a04a4460d\",0,1,1,1],[\"log\",\"scp_abc3dd19886a04a4460d\",7,11,0,1],[\"open\",\"scp_4f5a3738d2691901cf74\",0,1,1,1],[\"list\",\"scp_4f5a3738d2691901cf74\",0,1,1,1],[\"log\",\"scp_4f5a3738d2691901cf74\",1,1,0,1],[\"open\",\"scp_a269c8487b59e2094cdd\",0,1,1,1],[\"list\",\"scp_a269c8487b59e2094cdd\",0,1,1,1],[\"log\",\"scp_a269c8487b59e2094cdd\",0,2,0,1],[\"close\",\"scp_3daa74e930c20dcc8d24\",1,2,1,1,0],[\"open\",\"scp_a0c860559670bc072514\",0,1,1,1],[\"list\",\"scp_a0c860559670bc072514\",0,1,1,1],[\"log\",\"scp_a0c860559670bc072514\",1,2,0,1],[\"open\",\"scp_fcc0ac7674fddb044e53\",0,1,1,1],[\"list\",\"scp_fcc0ac7674fddb044e53\",0,1,1,1],[\"log\",\"scp_fcc0ac7674fddb044e53\",0,3,0,1],[\"open\",\"scp_4e6fc1307c7d53a888bc\",0,1,1,1],[\"list\",\"scp_4e6fc1307c7d53a888bc\",0,1,1,1],[\"log\",\"scp_4e6fc1307c7d53a888bc\",70,1,0,1]]',1798914055218);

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
  PRIMARY KEY (`member_id`,`scope_id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `im_stream_positions`
--

INSERT INTO `im_stream_positions` VALUES ('mem_30fbaeacc2097caf5fbc','scp_3daa74e930c20dcc8d24',1,0,1,2,1,120),('mem_30fbaeacc2097caf5fbc','scp_4e6fc1307c7d53a888bc',1,1,70,1,2,120),('mem_30fbaeacc2097caf5fbc','scp_4f5a3738d2691901cf74',1,1,1,1,1,120),('mem_30fbaeacc2097caf5fbc','scp_a061a05e81bdd3c038c6',1,1,0,1,2,120),('mem_30fbaeacc2097caf5fbc','scp_a0c860559670bc072514',1,1,1,2,3,120),('mem_30fbaeacc2097caf5fbc','scp_abc3dd19886a04a4460d',1,1,7,11,1,122),('mem_30fbaeacc2097caf5fbc','scp_c480fa5fa292d9e3d472',1,1,1,2,1,120),('mem_30fbaeacc2097caf5fbc','scp_f4be70e126f7fc0c70d3',1,1,1,2,1,120),('mem_30fbaeacc2097caf5fbc','scp_fcc0ac7674fddb044e53',3,1,0,3,3,120),('mem_5173467b61417f3ce1eb','scp_4f5a3738d2691901cf74',1,1,1,1,1,23),('mem_5173467b61417f3ce1eb','scp_a269c8487b59e2094cdd',1,0,0,2,2,23),('mem_5173467b61417f3ce1eb','scp_abc3dd19886a04a4460d',1,1,7,11,1,23),('mem_723df7c86274f04786f9','scp_21e155b57ccf5a16dd4e',1,1,1,1,1,111),('mem_723df7c86274f04786f9','scp_3daa74e930c20dcc8d24',1,0,1,2,1,111),('mem_723df7c86274f04786f9','scp_4e6fc1307c7d53a888bc',1,1,70,1,1,111),('mem_723df7c86274f04786f9','scp_4f5a3738d2691901cf74',1,1,1,1,1,111),('mem_723df7c86274f04786f9','scp_a061a05e81bdd3c038c6',1,1,0,1,1,111),('mem_723df7c86274f04786f9','scp_a0c860559670bc072514',1,1,1,2,1,111),('mem_723df7c86274f04786f9','scp_a269c8487b59e2094cdd',1,1,0,2,1,111),('mem_723df7c86274f04786f9','scp_abc3dd19886a04a4460d',1,1,7,11,1,111),('mem_723df7c86274f04786f9','scp_fcc0ac7674fddb044e53',1,1,0,3,1,111);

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
  PRIMARY KEY (`machine_id`,`member_id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `machine_agents`
--

INSERT INTO `machine_agents` VALUES ('mch_f9088a7d27cda1f8ea12','mem_1a9777f2c1a664046e4b',1798914043551,0,0);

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
  PRIMARY KEY (`id`) /*T![clustered_index] CLUSTERED */,
  KEY `by_workspace` (`workspace_id`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `machines`
--

INSERT INTO `machines` VALUES ('mch_f9088a7d27cda1f8ea12','wsp_e952e8dfdc31a6bb61a3','box','1.4.0',1798914031470);

--
-- Table structure for table `member_scope_sync_dirty`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `member_scope_sync_dirty` (
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `revision` bigint NOT NULL,
  PRIMARY KEY (`member_id`,`scope_id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `member_scope_sync_dirty`
--

INSERT INTO `member_scope_sync_dirty` VALUES ('mem_1a9777f2c1a664046e4b','scp_21e155b57ccf5a16dd4e',1),('mem_1a9777f2c1a664046e4b','scp_abc3dd19886a04a4460d',1),('mem_30fbaeacc2097caf5fbc','scp_3daa74e930c20dcc8d24',1),('mem_30fbaeacc2097caf5fbc','scp_4e6fc1307c7d53a888bc',2),('mem_30fbaeacc2097caf5fbc','scp_4f5a3738d2691901cf74',1),('mem_30fbaeacc2097caf5fbc','scp_a061a05e81bdd3c038c6',2),('mem_30fbaeacc2097caf5fbc','scp_a0c860559670bc072514',3),('mem_30fbaeacc2097caf5fbc','scp_abc3dd19886a04a4460d',1),('mem_30fbaeacc2097caf5fbc','scp_c480fa5fa292d9e3d472',1),('mem_30fbaeacc2097caf5fbc','scp_f4be70e126f7fc0c70d3',1),('mem_30fbaeacc2097caf5fbc','scp_fcc0ac7674fddb044e53',3),('mem_3c8b01308348083ec186','scp_4e6fc1307c7d53a888bc',1),('mem_3c8b01308348083ec186','scp_abc3dd19886a04a4460d',1),('mem_3c8b01308348083ec186','scp_fcc0ac7674fddb044e53',1),('mem_5173467b61417f3ce1eb','scp_4f5a3738d2691901cf74',1),('mem_5173467b61417f3ce1eb','scp_a269c8487b59e2094cdd',2),('mem_5173467b61417f3ce1eb','scp_abc3dd19886a04a4460d',1),('mem_64cb5d6beffb2efeda26','scp_abc3dd19886a04a4460d',1),('mem_723df7c86274f04786f9','scp_21e155b57ccf5a16dd4e',1),('mem_723df7c86274f04786f9','scp_3daa74e930c20dcc8d24',1),('mem_723df7c86274f04786f9','scp_4e6fc1307c7d53a888bc',1),('mem_723df7c86274f04786f9','scp_4f5a3738d2691901cf74',1),('mem_723df7c86274f04786f9','scp_a061a05e81bdd3c038c6',1),('mem_723df7c86274f04786f9','scp_a0c860559670bc072514',1),('mem_723df7c86274f04786f9','scp_a269c8487b59e2094cdd',1),('mem_723df7c86274f04786f9','scp_abc3dd19886a04a4460d',1),('mem_723df7c86274f04786f9','scp_fcc0ac7674fddb044e53',1),('mem_bcffd20d509deb7f4721','scp_abc3dd19886a04a4460d',2),('mem_bcffd20d509deb7f4721','scp_c480fa5fa292d9e3d472',2),('mem_bcffd20d509deb7f4721','scp_f4be70e126f7fc0c70d3',2);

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
  PRIMARY KEY (`member_id`,`client_id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `message_sync_cursors`
--

INSERT INTO `message_sync_cursors` VALUES ('mem_30fbaeacc2097caf5fbc','script',88,1798914032332);

--
-- Table structure for table `schema_migrations`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `schema_migrations` (
  `version` int NOT NULL,
  `name` varchar(200) COLLATE utf8mb4_0900_bin NOT NULL,
  `applied_at` bigint NOT NULL,
  PRIMARY KEY (`version`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `schema_migrations`
--

INSERT INTO `schema_migrations` VALUES (1,'0001_initial',1798914028708),(10001,'tidb/0001_vectors',1798914028725);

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
  PRIMARY KEY (`scope_id`,`pos`) /*T![clustered_index] CLUSTERED */,
  UNIQUE KEY `by_seq` (`scope_id`,`seq`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_activity_events`
--

INSERT INTO `scope_activity_events` VALUES ('scp_21e155b57ccf5a16dd4e',1,1,'scope','mem_723df7c86274f04786f9',0,1,NULL,1798914043585),('scp_3daa74e930c20dcc8d24',1,1,'scope','mem_723df7c86274f04786f9',0,1,NULL,1798914031778),('scp_3daa74e930c20dcc8d24',3,2,'scope','mem_723df7c86274f04786f9',0,2,NULL,1798914043305),('scp_4e6fc1307c7d53a888bc',1,1,'scope','mem_723df7c86274f04786f9',0,1,NULL,1798914031681),('scp_4f5a3738d2691901cf74',1,1,'scope','mem_30fbaeacc2097caf5fbc',0,1,NULL,1798914032384),('scp_a061a05e81bdd3c038c6',1,1,'scope','mem_723df7c86274f04786f9',0,1,NULL,1798914031723),('scp_a0c860559670bc072514',1,1,'scope','mem_723df7c86274f04786f9',0,1,NULL,1798914031804),('scp_a0c860559670bc072514',3,2,'read','mem_30fbaeacc2097caf5fbc',1,0,NULL,1798914043230),('scp_a269c8487b59e2094cdd',1,1,'scope','mem_723df7c86274f04786f9',0,1,NULL,1798914031830),('scp_a269c8487b59e2094cdd',2,2,'scope','mem_5173467b61417f3ce1eb',0,2,NULL,1798914043388),('scp_abc3dd19886a04a4460d',1,1,'scope','mem_64cb5d6beffb2efeda26',0,1,NULL,1798914031571),('scp_abc3dd19886a04a4460d',2,2,'scope','mem_64cb5d6beffb2efeda26',0,2,NULL,1798914031663),('scp_abc3dd19886a04a4460d',5,3,'message','mem_30fbaeacc2097caf5fbc',2,2,NULL,1798914032384),('scp_abc3dd19886a04a4460d',6,4,'reacted','mem_30fbaeacc2097caf5fbc',2,1,'❤',1798914032428),('scp_abc3dd19886a04a4460d',7,5,'reacted','mem_30fbaeacc2097caf5fbc',2,2,'❤️',1798914032474),('scp_abc3dd19886a04a4460d',8,6,'reacted','mem_64cb5d6beffb2efeda26',2,3,'❤️',1798914032512),('scp_abc3dd19886a04a4460d',9,7,'reacted','mem_64cb5d6beffb2efeda26',2,4,'ok',1798914032540),('scp_abc3dd19886a04a4460d',10,8,'unreacted','mem_64cb5d6beffb2efeda26',2,5,'ok',1798914032557),('scp_abc3dd19886a04a4460d',12,9,'message','mem_723df7c86274f04786f9',3,2,NULL,1798914032587),('scp_abc3dd19886a04a4460d',14,10,'message','mem_723df7c86274f04786f9',4,2,NULL,1798914043146),('scp_abc3dd19886a04a4460d',15,11,'scope','mem_bcffd20d509deb7f4721',0,3,NULL,1798914043424),('scp_c480fa5fa292d9e3d472',1,1,'scope','mem_bcffd20d509deb7f4721',0,1,NULL,1798914031753),('scp_c480fa5fa292d9e3d472',3,2,'scope','mem_bcffd20d509deb7f4721',0,2,NULL,1798914043424),('scp_f4be70e126f7fc0c70d3',1,1,'scope','mem_30fbaeacc2097caf5fbc',0,1,NULL,1798914031866),('scp_f4be70e126f7fc0c70d3',3,2,'scope','mem_bcffd20d509deb7f4721',0,2,NULL,1798914043424),('scp_fcc0ac7674fddb044e53',1,1,'scope','mem_723df7c86274f04786f9',0,1,NULL,1798914031702),('scp_fcc0ac7674fddb044e53',2,2,'scope','mem_723df7c86274f04786f9',0,2,NULL,1798914043335),('scp_fcc0ac7674fddb044e53',3,3,'scope','mem_723df7c86274f04786f9',0,3,NULL,1798914043358);

--
-- Table structure for table `scope_agents`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `scope_agents` (
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `machine_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  PRIMARY KEY (`scope_id`,`member_id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_agents`
--

INSERT INTO `scope_agents` VALUES ('scp_21e155b57ccf5a16dd4e','mem_1a9777f2c1a664046e4b','mch_f9088a7d27cda1f8ea12'),('scp_abc3dd19886a04a4460d','mem_1a9777f2c1a664046e4b','mch_f9088a7d27cda1f8ea12');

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
  PRIMARY KEY (`machine_id`,`created_at`,`scope_id`,`seq`,`agent_member_id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_fanout_outbox`
--

INSERT INTO `scope_fanout_outbox` VALUES ('mch_f9088a7d27cda1f8ea12',1798914043551,'scp_abc3dd19886a04a4460d',6,'mem_1a9777f2c1a664046e4b','mention',NULL,'sent'),('mch_f9088a7d27cda1f8ea12',1798914043609,'scp_21e155b57ccf5a16dd4e',1,'mem_1a9777f2c1a664046e4b','dm',NULL,'queued');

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
  PRIMARY KEY (`member_id`,`scope_id`) /*T![clustered_index] CLUSTERED */,
  KEY `by_member` (`member_id`,`state`,`scope_id`),
  KEY `by_scope` (`scope_id`,`state`,`member_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_memberships`
--

INSERT INTO `scope_memberships` VALUES ('mem_1a9777f2c1a664046e4b','scp_21e155b57ccf5a16dd4e','joined',1,2,0,1798914043585,0,1,0,0,0,1,1,1,1),('mem_1a9777f2c1a664046e4b','scp_abc3dd19886a04a4460d','joined',1,2,0,1798914031571,0,1,0,0,0,1,1,1,1),('mem_30fbaeacc2097caf5fbc','scp_3daa74e930c20dcc8d24','joined',1,2,0,1798914031778,0,1,0,0,0,1,1,1,1),('mem_30fbaeacc2097caf5fbc','scp_4e6fc1307c7d53a888bc','joined',1,2,0,1798914031681,0,1,0,0,0,2,1,1,2),('mem_30fbaeacc2097caf5fbc','scp_4f5a3738d2691901cf74','following',1,2,1,1798914032384,0,1,0,0,0,1,1,1,1),('mem_30fbaeacc2097caf5fbc','scp_a061a05e81bdd3c038c6','joined',1,2,0,1798914031723,0,1,0,0,1,2,1,2,1),('mem_30fbaeacc2097caf5fbc','scp_a0c860559670bc072514','joined',1,2,0,1798914031804,1,2,0,1,0,3,2,3,1),('mem_30fbaeacc2097caf5fbc','scp_abc3dd19886a04a4460d','joined',1,2,0,1798914031571,0,1,0,0,0,1,1,1,1),('mem_30fbaeacc2097caf5fbc','scp_c480fa5fa292d9e3d472','joined',1,2,0,1798914031753,0,1,0,0,0,1,1,1,1),('mem_30fbaeacc2097caf5fbc','scp_f4be70e126f7fc0c70d3','joined',1,2,0,1798914031866,0,1,0,0,0,1,1,1,1),('mem_30fbaeacc2097caf5fbc','scp_fcc0ac7674fddb044e53','joined',1,4,0,1798914043358,0,3,0,0,0,3,3,3,3),('mem_3c8b01308348083ec186','scp_4e6fc1307c7d53a888bc','joined',1,2,0,1798914031681,0,1,0,0,0,1,1,1,1),('mem_3c8b01308348083ec186','scp_abc3dd19886a04a4460d','joined',1,2,0,1798914031571,0,1,0,0,0,1,1,1,1),('mem_3c8b01308348083ec186','scp_fcc0ac7674fddb044e53','joined',1,2,0,1798914031702,0,1,0,0,0,1,1,1,1),('mem_5173467b61417f3ce1eb','scp_4f5a3738d2691901cf74','following',1,2,1,1798914032384,0,1,0,0,0,1,1,1,1),('mem_5173467b61417f3ce1eb','scp_a269c8487b59e2094cdd','left',1,2,0,1798914031830,0,1,0,0,0,2,1,2,2),('mem_5173467b61417f3ce1eb','scp_abc3dd19886a04a4460d','joined',1,2,0,1798914031571,0,1,0,0,0,1,1,1,1),('mem_64cb5d6beffb2efeda26','scp_abc3dd19886a04a4460d','joined',1,2,0,1798914031571,0,1,0,0,0,1,1,1,1),('mem_723df7c86274f04786f9','scp_21e155b57ccf5a16dd4e','joined',1,2,0,1798914043585,0,1,0,0,0,1,1,1,1),('mem_723df7c86274f04786f9','scp_3daa74e930c20dcc8d24','joined',1,2,0,1798914031778,0,1,0,0,0,1,1,1,1),('mem_723df7c86274f04786f9','scp_4e6fc1307c7d53a888bc','joined',1,2,0,1798914031681,0,1,0,0,0,1,1,1,1),('mem_723df7c86274f04786f9','scp_4f5a3738d2691901cf74','following',1,2,1,1798914032384,0,1,0,0,0,1,1,1,1),('mem_723df7c86274f04786f9','scp_a061a05e81bdd3c038c6','joined',1,2,0,1798914031723,0,1,0,0,0,1,1,1,1),('mem_723df7c86274f04786f9','scp_a0c860559670bc072514','joined',1,2,0,1798914031804,0,1,0,0,0,1,1,1,1),('mem_723df7c86274f04786f9','scp_a269c8487b59e2094cdd','joined',1,2,0,1798914031830,0,1,0,0,0,1,1,1,1),('mem_723df7c86274f04786f9','scp_abc3dd19886a04a4460d','joined',1,2,0,1798914031571,0,1,6,0,0,6,1,1,1),('mem_723df7c86274f04786f9','scp_fcc0ac7674fddb044e53','joined',1,2,0,1798914031702,0,1,0,0,0,1,1,1,1),('mem_bcffd20d509deb7f4721','scp_abc3dd19886a04a4460d','left',1,2,0,1798914031571,0,1,0,0,0,2,1,2,2),('mem_bcffd20d509deb7f4721','scp_c480fa5fa292d9e3d472','left',1,2,0,1798914031753,0,1,0,0,0,2,1,2,2),('mem_bcffd20d509deb7f4721','scp_f4be70e126f7fc0c70d3','left',1,2,0,1798914031866,0,1,0,0,0,2,1,2,2);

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
  PRIMARY KEY (`scope_id`,`message_seq`,`member_id`,`reaction`) /*T![clustered_index] CLUSTERED */,
  KEY `by_notified` (`scope_id`,`notify_member_id`,`activity_seq`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_message_reactions`
--

INSERT INTO `scope_message_reactions` VALUES ('scp_abc3dd19886a04a4460d',2,'mem_30fbaeacc2097caf5fbc','❤','mem_723df7c86274f04786f9',4),('scp_abc3dd19886a04a4460d',2,'mem_30fbaeacc2097caf5fbc','❤️','mem_723df7c86274f04786f9',5),('scp_abc3dd19886a04a4460d',2,'mem_64cb5d6beffb2efeda26','❤️','mem_723df7c86274f04786f9',6);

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
  `body` mediumtext COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `created_at` bigint NOT NULL,
  `prior_seq` bigint NOT NULL,
  `prior_other_seq` bigint NOT NULL,
  `revision` bigint NOT NULL DEFAULT '1',
  `edited_at` bigint DEFAULT NULL,
  `first_body_digest` varchar(32) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `reactions` text COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `reaction_revision` bigint NOT NULL DEFAULT '0',
  `reply_count` bigint NOT NULL DEFAULT '0',
  `last_reply_at` bigint DEFAULT NULL,
  PRIMARY KEY (`scope_id`,`seq`) /*T![clustered_index] CLUSTERED */,
  UNIQUE KEY `by_id` (`scope_id`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_messages`
--

INSERT INTO `scope_messages` VALUES ('scp_21e155b57ccf5a16dd4e',1,'msg_bd57dc5dfbc9c02af666','wsp_e952e8dfdc31a6bb61a3','mem_723df7c86274f04786f9',NULL,'waiting for the daemon',1798914043609,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_3daa74e930c20dcc8d24',1,'msg_50bf71caff852b9d2bc5','wsp_e952e8dfdc31a6bb61a3','mem_723df7c86274f04786f9',NULL,'hello there',1798914043180,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',1,'msg_b53ca0844051a5fc4c35','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 0',1798914031985,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',2,'msg_6f7ff9c621f94fd0b2d2','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 2',1798914031985,1,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',3,'msg_47e3b3aa7545ea032498','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 1',1798914031985,2,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',4,'msg_72174e5cad9435a73df7','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 18',1798914032001,3,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',5,'msg_2b2e31a08dd417e62282','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 19',1798914032001,4,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',6,'msg_7b71cfd52f48c7c73993','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 17',1798914032001,5,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',7,'msg_79393ba0b9d5568a7f60','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 16',1798914032001,6,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',8,'msg_c5b3e43da319faa001b3','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 22',1798914032001,7,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',9,'msg_67f554296bd30a08dc38','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 21',1798914032001,8,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',10,'msg_35ae9da1aabc753447bb','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 20',1798914032001,9,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',11,'msg_9861428f6ccb6f40c2d1','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 6',1798914032001,10,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',12,'msg_8fbadfdfcd47a139938d','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 26',1798914032001,11,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',13,'msg_1b8d3401770ae4021277','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 27',1798914032001,12,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',14,'msg_c5adf01dda2db3ccf019','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 5',1798914032001,13,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',15,'msg_9bcdaeb140303f463ac0','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 28',1798914032001,14,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',16,'msg_498a570157be421fd127','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 29',1798914032001,15,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',17,'msg_061f6a08598ddf5f0839','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 31',1798914032001,16,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',18,'msg_a0025f95ade1dda97cc4','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 4',1798914032001,17,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',19,'msg_a932044e59949f612592','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 33',1798914032001,18,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',20,'msg_0f5b04785085c1d8a766','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 3',1798914032001,19,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',21,'msg_0b5f4817ecfcef10a4e5','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 12',1798914032001,20,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',22,'msg_52d94393bfee1428d036','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 36',1798914032001,21,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',23,'msg_db037ac7a64b88b8d069','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 10',1798914032001,22,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',24,'msg_eefb8141e0c1b480af79','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 38',1798914032001,23,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',25,'msg_d3bb4004ec351fc344af','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 25',1798914032001,24,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',26,'msg_e98f87797b52e7ff043c','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 24',1798914032001,25,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',27,'msg_71dfdfd7bd9e185ed2cc','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 11',1798914032001,26,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',28,'msg_230e7a07d28a40678ce3','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 9',1798914032001,27,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',29,'msg_2a69343c04463df5013b','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 30',1798914032001,28,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',30,'msg_c99188fa6988053af26e','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 44',1798914032001,29,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',31,'msg_b513526a605223e03690','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 45',1798914032001,30,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',32,'msg_c8b1a88128186ac164bc','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 46',1798914032001,31,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',33,'msg_3720f657e06df982f0d2','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 47',1798914032001,32,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',34,'msg_a34d358cec826811752b','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 48',1798914032001,33,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',35,'msg_50cce89b42700e58445a','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 49',1798914032001,34,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',36,'msg_7e25815d6eed5445865f','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 8',1798914032001,35,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',37,'msg_eac42519567acc259dd4','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 7',1798914032001,36,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',38,'msg_b3233596394636478c9a','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 35',1798914032001,37,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',39,'msg_da5e144a5423a9c8437b','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 34',1798914032001,38,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',40,'msg_ee642e45bdb452e9c91e','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 32',1798914032001,39,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',41,'msg_b59f92549e9bf81028b5','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 37',1798914032001,40,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',42,'msg_5abc2d6cd65983d3cbb2','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 43',1798914032001,41,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',43,'msg_876e8f4d74ba0e728b39','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 42',1798914032001,42,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',44,'msg_733886613050bee31225','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 41',1798914032001,43,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',45,'msg_465ba4d2cc11e2daab17','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 39',1798914032001,44,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',46,'msg_e814e2458fe7816cfc94','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 23',1798914032001,45,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',47,'msg_23e7345a33a53ce72441','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 15',1798914032001,46,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',48,'msg_29e13bf1c77a01c1cbff','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 40',1798914032001,47,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',49,'msg_de6a7fe3c9fa2f8feded','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 61',1798914032001,48,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',50,'msg_f61e2be566d2fa9037d0','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 60',1798914032001,49,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',51,'msg_4f05d84c8ad5c27672f3','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 59',1798914032001,50,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',52,'msg_499084a5bd9209faa20a','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 58',1798914032001,51,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',53,'msg_ba1145d813b088e65524','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 57',1798914032001,52,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',54,'msg_c6f70b1303c86d2a873e','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 68',1798914032001,53,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',55,'msg_aade7e912ca631944826','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 69',1798914032001,54,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',56,'msg_a27ed816bacbf8b4888f','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 62',1798914032001,55,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',57,'msg_195c9c1d58026cc0cef6','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 14',1798914032001,56,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',58,'msg_2f9a785450183facc54a','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 13',1798914032001,57,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',59,'msg_a696b735919ecfbaae44','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 52',1798914032001,58,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',60,'msg_6089c5079cd21c24062a','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 51',1798914032001,59,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',61,'msg_8966660f57516c9eb05a','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 50',1798914032001,60,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',62,'msg_63fa1cb904766ef7a468','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 56',1798914032001,61,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',63,'msg_e36c43ea75e38d7ead83','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 55',1798914032001,62,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',64,'msg_bb8c2033573f4e0730e0','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 54',1798914032001,63,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',65,'msg_a51cae183e541cc41167','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 67',1798914032001,64,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',66,'msg_3601bd225dbf80f2144f','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 66',1798914032001,65,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',67,'msg_48501f4d9be35276b1cd','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 65',1798914032001,66,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',68,'msg_e9492aebf49aaa1ed981','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 64',1798914032001,67,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',69,'msg_9f9d36d58c554c988bce','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 63',1798914032001,68,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4e6fc1307c7d53a888bc',70,'msg_2fdd843bc0aa8cbeb654','wsp_e952e8dfdc31a6bb61a3','mem_3c8b01308348083ec186',NULL,'message 53',1798914032016,69,0,1,NULL,NULL,NULL,0,0,NULL),('scp_4f5a3738d2691901cf74',1,'msg_bd28ac928f9ce2a14a69','wsp_e952e8dfdc31a6bb61a3','mem_30fbaeacc2097caf5fbc',NULL,'a reply for <@mem_5173467b61417f3ce1eb>',1798914032384,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_a0c860559670bc072514',1,'msg_41c87452ed9c25d47a8d','wsp_e952e8dfdc31a6bb61a3','mem_723df7c86274f04786f9',NULL,'hello there',1798914043211,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_abc3dd19886a04a4460d',1,'msg_79a01fa0f5e8e315fb65','wsp_e952e8dfdc31a6bb61a3','mem_723df7c86274f04786f9',NULL,'swept from the stream',1798914032171,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_abc3dd19886a04a4460d',2,'msg_014ac7e37a0fa938ccd9','wsp_e952e8dfdc31a6bb61a3','mem_723df7c86274f04786f9','awkward','👩‍👩‍👧‍👦 团队发布 café é \'); DROP TABLE users; -- \\ \" %s\r\nline two ',1798914032355,1,0,2,NULL,NULL,'[{\"reaction\":\"❤\",\"count\":1},{\"reaction\":\"❤️\",\"count\":2}]',5,1,1798914032384),('scp_abc3dd19886a04a4460d',3,'msg_c1bf81b7fbfdefd29293','wsp_e952e8dfdc31a6bb61a3','mem_723df7c86274f04786f9',NULL,'no typo',1798914032578,2,0,2,1798914032587,'ad23d80b1a5c5f2f1a1289a0e4c6e822',NULL,0,0,NULL),('scp_abc3dd19886a04a4460d',4,'msg_e1f447b3833ba9e3b878','wsp_e952e8dfdc31a6bb61a3','mem_723df7c86274f04786f9','secret',NULL,1798914032602,3,0,2,NULL,'b3b7e10fd8c8a309c0fdfac685b129ea',NULL,0,0,NULL),('scp_abc3dd19886a04a4460d',5,'msg_d84c507e02c1c1fcd60d','wsp_e952e8dfdc31a6bb61a3','mem_723df7c86274f04786f9',NULL,'acked',1798914043458,3,0,1,NULL,NULL,NULL,0,0,NULL),('scp_abc3dd19886a04a4460d',6,'msg_d43dc6e698975157d0b8','wsp_e952e8dfdc31a6bb61a3','mem_723df7c86274f04786f9',NULL,'<@mem_1a9777f2c1a664046e4b> sent and not acked',1798914043551,5,0,1,NULL,NULL,NULL,0,0,NULL),('scp_abc3dd19886a04a4460d',7,'msg_b64e572ed73d480a953f','wsp_e952e8dfdc31a6bb61a3','mem_723df7c86274f04786f9',NULL,'still queued',1798914054174,6,0,1,NULL,NULL,NULL,0,0,NULL),('scp_c480fa5fa292d9e3d472',1,'msg_78174a8ab9ac3c46b148','wsp_e952e8dfdc31a6bb61a3','mem_bcffd20d509deb7f4721',NULL,'hello there',1798914043163,0,0,1,NULL,NULL,NULL,0,0,NULL),('scp_f4be70e126f7fc0c70d3',1,'msg_87112f4fce897d9c56f3','wsp_e952e8dfdc31a6bb61a3','mem_bcffd20d509deb7f4721',NULL,'hello there',1798914043195,0,0,1,NULL,NULL,NULL,0,0,NULL);

--
-- Table structure for table `scope_notification_settings`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `scope_notification_settings` (
  `member_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `mode` enum('active','quiet','mute','auto-wake','no-wake') COLLATE utf8mb4_0900_bin NOT NULL,
  PRIMARY KEY (`member_id`,`scope_id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scope_notification_settings`
--

INSERT INTO `scope_notification_settings` VALUES ('mem_30fbaeacc2097caf5fbc','scp_4e6fc1307c7d53a888bc','mute');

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
  PRIMARY KEY (`id`) /*T![clustered_index] CLUSTERED */,
  KEY `by_visibility` (`workspace_id`,`visibility`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `scopes`
--

INSERT INTO `scopes` VALUES ('scp_21e155b57ccf5a16dd4e','wsp_e952e8dfdc31a6bb61a3','dm','private',NULL,NULL,'mem_1a9777f2c1a664046e4b mem_723df7c86274f04786f9',NULL,NULL,'mem_723df7c86274f04786f9',1798914043584,0,0,0,2,0,1,1,3,1,1,1798914043609,1,'mem_723df7c86274f04786f9',0,1,0),('scp_3daa74e930c20dcc8d24','wsp_e952e8dfdc31a6bb61a3','channel','private','old',NULL,NULL,NULL,NULL,'mem_723df7c86274f04786f9',1798914031777,1,0,0,2,0,2,3,4,1,2,1798914043180,1,'mem_723df7c86274f04786f9',0,1,0),('scp_4e6fc1307c7d53a888bc','wsp_e952e8dfdc31a6bb61a3','channel','public','alerts',NULL,NULL,NULL,NULL,'mem_723df7c86274f04786f9',1798914031680,0,0,0,3,0,1,1,5,70,1,1798914032016,70,'mem_3c8b01308348083ec186',0,1,0),('scp_4f5a3738d2691901cf74','wsp_e952e8dfdc31a6bb61a3','thread','private',NULL,NULL,NULL,'scp_abc3dd19886a04a4460d','msg_014ac7e37a0fa938ccd9','mem_30fbaeacc2097caf5fbc',1798914032373,0,0,0,3,0,1,1,2,1,1,1798914032384,1,'mem_30fbaeacc2097caf5fbc',0,1,0),('scp_a061a05e81bdd3c038c6','wsp_e952e8dfdc31a6bb61a3','channel','public','​',NULL,NULL,NULL,NULL,'mem_723df7c86274f04786f9',1798914031720,0,0,0,2,0,1,1,1,0,1,0,0,'',0,1,0),('scp_a0c860559670bc072514','wsp_e952e8dfdc31a6bb61a3','dm','private',NULL,NULL,'mem_30fbaeacc2097caf5fbc mem_723df7c86274f04786f9',NULL,NULL,'mem_723df7c86274f04786f9',1798914031800,0,0,0,2,0,1,1,4,1,2,1798914043211,1,'mem_723df7c86274f04786f9',0,1,0),('scp_a269c8487b59e2094cdd','wsp_e952e8dfdc31a6bb61a3','dm','private',NULL,NULL,'mem_5173467b61417f3ce1eb mem_723df7c86274f04786f9',NULL,NULL,'mem_723df7c86274f04786f9',1798914031824,0,0,0,1,0,2,2,2,0,2,0,0,'',0,1,0),('scp_abc3dd19886a04a4460d','wsp_e952e8dfdc31a6bb61a3','channel','public','general','Everything 🌍',NULL,NULL,NULL,'mem_64cb5d6beffb2efeda26',1798914031563,0,0,0,6,0,3,15,20,7,11,1798914054174,7,'mem_723df7c86274f04786f9',0,1,1),('scp_c480fa5fa292d9e3d472','wsp_e952e8dfdc31a6bb61a3','channel','private','orphan',NULL,NULL,NULL,NULL,'mem_bcffd20d509deb7f4721',1798914031750,0,0,0,1,0,2,3,4,1,2,1798914043163,1,'mem_bcffd20d509deb7f4721',0,1,0),('scp_f4be70e126f7fc0c70d3','wsp_e952e8dfdc31a6bb61a3','dm','private',NULL,NULL,'mem_30fbaeacc2097caf5fbc mem_bcffd20d509deb7f4721',NULL,NULL,'mem_30fbaeacc2097caf5fbc',1798914031858,0,0,0,1,0,2,3,4,1,2,1798914043195,1,'mem_bcffd20d509deb7f4721',0,1,0),('scp_fcc0ac7674fddb044e53','wsp_e952e8dfdc31a6bb61a3','channel','public','Alerts',NULL,NULL,NULL,NULL,'mem_723df7c86274f04786f9',1798914031701,0,0,0,3,0,3,3,3,0,3,0,0,'',0,1,0);

--
-- Table structure for table `search_blocks`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `search_blocks` (
  `home_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `block` bigint NOT NULL,
  `docs` mediumblob NOT NULL,
  PRIMARY KEY (`home_id`,`block`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `search_blocks`
--

INSERT INTO `search_blocks` VALUES ('scp_21e155b57ccf5a16dd4e',0,0x9194A001CF000001A2D7A1EED9C41468DA8DAEEF7509F83C456DE6826DD667F4EA2F50),('scp_3daa74e930c20dcc8d24',0,0x9194A001CF000001A2D7A1ED2CC40C3610A6865A2FE996F4EA2F50),('scp_4e6fc1307c7d53a888bc',0,0xDC004094A001CF000001A2D7A1C171C40CB6BD307FF4DBDF21DA7E950694A002CF000001A2D7A1C171C40CB6BD307F1AD5BE0DDA7E950694A003CF000001A2D7A1C171C40CB6BD307F83DCEFB7DA7E950694A004CF000001A2D7A1C181C40CB6BD307FAF86ADD3DA7E950694A005CF000001A2D7A1C181C40CB6BD307FD8819D45DA7E950694A006CF000001A2D7A1C181C40CB6BD307F3F39B042DA7E950694A007CF000001A2D7A1C181C40CB6BD307F483E80D4DA7E950694A008CF000001A2D7A1C181C40CB6BD307F647E170EDA7E950694A009CF000001A2D7A1C181C40CB6BD307FFD7746B4DA7E950694A00ACF000001A2D7A1C181C40CB6BD307F8A707622DA7E950694A00BCF000001A2D7A1C181C40CB6BD307F1DB87A14DA7E950694A00CCF000001A2D7A1C181C40CB6BD307F6313D317DA7E950694A00DCF000001A2D7A1C181C40CB6BD307F1414E381DA7E950694A00ECF000001A2D7A1C181C40CB6BD307F84B12BAEDA7E950694A00FCF000001A2D7A1C181C40CB6BD307F84ABFE10DA7E950694A010CF000001A2D7A1C181C40CB6BD307FF3ACCE86DA7E950694A011CF000001A2D7A1C181C40CB6BD307FE46C77F5DA7E950694A012CF000001A2D7A1C181C40CB6BD307FF3B61B38DA7E950694A013CF000001A2D7A1C181C40CB6BD307F0A6216D9DA7E950694A014CF000001A2D7A1C181C40CB6BD307F6DD28E9BDA7E950694A015CF000001A2D7A1C181C40CB6BD307F4F5344CDDA7E950694A016CF000001A2D7A1C181C40CB6BD307F7A08E256DA7E950694A017CF000001A2D7A1C181C40CB6BD307FA15D25E1DA7E950694A018CF000001A2D7A1C181C40CB6BD307F9DB0CF51DA7E950694A019CF000001A2D7A1C181C40CB6BD307FFA1A82ADDA7E950694A01ACF000001A2D7A1C181C40CB6BD307F8D1DB23BDA7E950694A01BCF000001A2D7A1C181C40CB6BD307FD65A1577DA7E950694A01CCF000001A2D7A1C181C40CB6BD307F8D076785DA7E950694A01DCF000001A2D7A1C181C40CB6BD307F936B4763DA7E950694A01ECF000001A2D7A1C181C40CB6BD307FDB4715BDDA7E950694A01FCF000001A2D7A1C181C40CB6BD307FAC40252BDA7E950694A020CF000001A2D7A1C181C40CB6BD307F35497491DA7E950694A021CF000001A2D7A1C181C40CB6BD307F424E4407DA7E950694A022CF000001A2D7A1C181C40CB6BD307FD2F15996DA7E950694A023CF000001A2D7A1C181C40CB6BD307FA5F66900DA7E950694A024CF000001A2D7A1C181C40CB6BD307FFA005713DA7E950694A025CF000001A2D7A1C181C40CB6BD307F6ABF4A82DA7E950694A026CF000001A2D7A1C181C40CB6BD307FE301B3ECDA7E950694A027CF000001A2D7A1C181C40CB6BD307F9406837ADA7E950694A028CF000001A2D7A1C181C40CB6BD307F7D65264FDA7E950694A029CF000001A2D7A1C181C40CB6BD307F0D0FD2C0DA7E950694A02ACF000001A2D7A1C181C40CB6BD307F4523801EDA7E950694A02BCF000001A2D7A1C181C40CB6BD307F3224B088DA7E950694A02CCF000001A2D7A1C181C40CB6BD307FAB2DE132DA7E950694A02DCF000001A2D7A1C181C40CB6BD307FEAB7FFC7DA7E950694A02ECF000001A2D7A1C181C40CB6BD307F13792798DA7E950694A02FCF000001A2D7A1C181C40CB6BD307FD137D16EDA7E950694A030CF000001A2D7A1C181C40CB6BD307FDC2AD1A4DA7E950694A031CF000001A2D7A1C181C40CB6BD307F991B83B0DA7E950694A032CF000001A2D7A1C181C40CB6BD307FEE1CB326DA7E950694A033CF000001A2D7A1C181C40CB6BD307FBCED5841DA7E950694A034CF000001A2D7A1C181C40CB6BD307FCBEA68D7DA7E950694A035CF000001A2D7A1C181C40CB6BD307F5B557546DA7E950694A036CF000001A2D7A1C181C40CB6BD307FE0C73B14DA7E950694A037CF000001A2D7A1C181C40CB6BD307F97C00B82DA7E950694A038CF000001A2D7A1C181C40CB6BD307F0012D20ADA7E950694A039CF000001A2D7A1C181C40CB6BD307FA630E1F8DA7E950694A03ACF000001A2D7A1C181C40CB6BD307F3854745BDA7E950694A03BCF000001A2D7A1C181C40CB6BD307F2B3F81C9DA7E950694A03CCF000001A2D7A1C181C40CB6BD307FB236D073DA7E950694A03DCF000001A2D7A1C181C40CB6BD307FC531E0E5DA7E950694A03ECF000001A2D7A1C181C40CB6BD307F2C5245D0DA7E950694A03FCF000001A2D7A1C181C40CB6BD307FB55B146ADA7E950694A040CF000001A2D7A1C181C40CB6BD307FC25C24FCDA7E9506),('scp_4e6fc1307c7d53a888bc',1,0x9694A041CF000001A2D7A1C181C40CB6BD307F70782685DA7E950694A042CF000001A2D7A1C181C40CB6BD307F077F1613DA7E950694A043CF000001A2D7A1C181C40CB6BD307F9E7647A9DA7E950694A044CF000001A2D7A1C181C40CB6BD307FE971773FDA7E950694A045CF000001A2D7A1C181C40CB6BD307F7715E29CDA7E950694A046CF000001A2D7A1C190C40CB6BD307F5C38B15FDA7E9506),('scp_a0c860559670bc072514',0,0x9194A001CF000001A2D7A1ED4BC40C3610A6865A2FE996F4EA2F50),('scp_abc3dd19886a04a4460d',0,0x9994B87363705F346635613337333864323639313930316366373401CF000001A2D7A1C300C41CE8B7BE43FDA8C6E0EF7509F894C703664CF5235DD956FC3A95D2386F94A003CF000001A2D7A1C3C2C40C67AA281F6C0BBE37F4EA2F5094A001CF000001A2D7A1C22BC414B8F3303FB91AA1703C456DE6F0E9BE1CF4EA2F5094A002CF000001A2D7A1C2E3C458C9E489F51483A5E906828BF07185BB6608C53D737805918D4FBD7F10F6298F4610E643D7FA055A4C9FBDBC8AD114B4F6F4EA2F50805ABCFA963D9661EFDA7A5A11CA8A661B0ECF0BB0321F7A36856E71701505226B7BEC0F94A003CF000001A2D7A1C3C2C40CE8B7BE43B2183EF1F4EA2F5094A004CF000001A2D7A1C3DAC4143C456DE635C246D53CEAE2972747FC56F4EA2F5094A005CF000001A2D7A1EE42C4085D34EF6FF4EA2F5094A006CF000001A2D7A1EE9FC41C94C70366EFA48679BAC42AA907F59B6D0805FD755D34EF6FF4EA2F5094A007CF000001A2D7A2181EC40C5647A3BE4C198751F4EA2F50),('scp_c480fa5fa292d9e3d472',0,0x9194A001CF000001A2D7A1ED1BC40C3610A6865A2FE9963A3031CB),('scp_f4be70e126f7fc0c70d3',0,0x9194A001CF000001A2D7A1ED3BC40C3610A6865A2FE9963A3031CB);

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
  PRIMARY KEY (`scope_id`,`after_seq`,`through_seq`,`pos`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `search_embedding_queue`
--

INSERT INTO `search_embedding_queue` VALUES ('scp_abc3dd19886a04a4460d',6,7,18,0);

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
  PRIMARY KEY (`scope_id`,`seq`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `search_embeddings`
--


--
-- Table structure for table `search_heads`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `search_heads` (
  `home_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `open_block` bigint NOT NULL,
  `spans` mediumblob NOT NULL,
  PRIMARY KEY (`home_id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `search_heads`
--

INSERT INTO `search_heads` VALUES ('scp_21e155b57ccf5a16dd4e',0,0x9292CF000001A2D7A1EED9CF000001A2D7A1EED980),('scp_3daa74e930c20dcc8d24',0,0x9292CF000001A2D7A1ED2CCF000001A2D7A1ED2C80),('scp_4e6fc1307c7d53a888bc',1,0x9292CF000001A2D7A1C181CF000001A2D7A1C190810092CF000001A2D7A1C171CF000001A2D7A1C181),('scp_a0c860559670bc072514',0,0x9292CF000001A2D7A1ED4BCF000001A2D7A1ED4B80),('scp_abc3dd19886a04a4460d',0,0x9292CF000001A2D7A1C22BCF000001A2D7A2181E80),('scp_c480fa5fa292d9e3d472',0,0x9292CF000001A2D7A1ED1BCF000001A2D7A1ED1B80),('scp_f4be70e126f7fc0c70d3',0,0x9292CF000001A2D7A1ED3BCF000001A2D7A1ED3B80);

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
  PRIMARY KEY (`home_id`,`scope_id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `search_queue`
--

INSERT INTO `search_queue` VALUES ('scp_abc3dd19886a04a4460d','scp_abc3dd19886a04a4460d',7,18,11);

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
  PRIMARY KEY (`home_id`,`shelf`,`part`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `search_shelves`
--

INSERT INTO `search_shelves` VALUES ('scp_4e6fc1307c7d53a888bc',0,0,0x00000000000001A2D7A1C171000001A2D7A1C1810000000C0012D20A0D0FD2C00A6216D9),('scp_4e6fc1307c7d53a888bc',0,1,0x00000000000001A2D7A1C171000001A2D7A1C181000000101414E3811AD5BE0D1DB87A1413792798),('scp_4e6fc1307c7d53a888bc',0,2,0x00000000000001A2D7A1C171000001A2D7A1C181000000082B3F81C92C5245D0),('scp_4e6fc1307c7d53a888bc',0,3,0x00000000000001A2D7A1C171000001A2D7A1C181000000103224B088354974913F39B0423854745B),('scp_4e6fc1307c7d53a888bc',0,4,0x00000000000001A2D7A1C171000001A2D7A1C18100000010424E44074523801E4F5344CD483E80D4),('scp_4e6fc1307c7d53a888bc',0,5,0x00000000000001A2D7A1C171000001A2D7A1C181000000045B557546),('scp_4e6fc1307c7d53a888bc',0,6,0x00000000000001A2D7A1C171000001A2D7A1C181000000106ABF4A82647E170E6313D3176DD28E9B),('scp_4e6fc1307c7d53a888bc',0,7,0x00000000000001A2D7A1C171000001A2D7A1C181000000087D65264F7A08E256),('scp_4e6fc1307c7d53a888bc',0,8,0x00000000000001A2D7A1C171000001A2D7A1C181000000188D07678584ABFE108A70762284B12BAE83DCEFB78D1DB23B),('scp_4e6fc1307c7d53a888bc',0,9,0x00000000000001A2D7A1C171000001A2D7A1C1810000001497C00B82991B83B09DB0CF51936B47639406837A),('scp_4e6fc1307c7d53a888bc',0,10,0x00000000000001A2D7A1C171000001A2D7A1C18100000018A5F66900AC40252BAB2DE132AF86ADD3A15D25E1A630E1F8),('scp_4e6fc1307c7d53a888bc',0,11,0x00000000000001A2D7A1C171000001A2D7A1C18100000010BCED5841B55B146AB236D073B6BD307F),('scp_4e6fc1307c7d53a888bc',0,12,0x00000000000001A2D7A1C171000001A2D7A1C1810000000CCBEA68D7C531E0E5C25C24FC),('scp_4e6fc1307c7d53a888bc',0,13,0x00000000000001A2D7A1C171000001A2D7A1C1810000001CDA7E9506D2F15996DC2AD1A4DB4715BDD8819D45D137D16ED65A1577),('scp_4e6fc1307c7d53a888bc',0,14,0x00000000000001A2D7A1C171000001A2D7A1C18100000014E0C73B14EE1CB326EAB7FFC7E301B3ECE46C77F5),('scp_4e6fc1307c7d53a888bc',0,15,0x00000000000001A2D7A1C171000001A2D7A1C18100000018F3ACCE86FA005713F4DBDF21FA1A82ADFD7746B4F3B61B38);

--
-- Table structure for table `search_vectors`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `search_vectors` (
  `scope_id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `seq` bigint NOT NULL,
  `model` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `body_digest` varchar(32) COLLATE utf8mb4_0900_bin NOT NULL,
  `embedding` vector NOT NULL,
  PRIMARY KEY (`scope_id`,`seq`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `search_vectors`
--

INSERT INTO `search_vectors` VALUES ('scp_21e155b57ccf5a16dd4e',1,'mdl_f26d11ef5c44a09cb611','c79f8ff1987918c87a9f6d77d4450fbd','[0.6,0.8]'),('scp_3daa74e930c20dcc8d24',1,'mdl_f26d11ef5c44a09cb611','622798f37f6038550a1d0f38f084ea5a','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',1,'mdl_f26d11ef5c44a09cb611','a60a0e459806d9d9f6d983993ad793fa','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',2,'mdl_f26d11ef5c44a09cb611','46400375ebecd87371fb685346c296d8','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',3,'mdl_f26d11ef5c44a09cb611','b33c7b346cd5f9757356abc2e0295da4','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',4,'mdl_f26d11ef5c44a09cb611','ac05aab0429eedd6ce38d8bb7245d330','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',5,'mdl_f26d11ef5c44a09cb611','2be13946f119d0a9a233cb105570ecfd','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',6,'mdl_f26d11ef5c44a09cb611','ad931c50ebd23433afdc9b26c719de8c','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',7,'mdl_f26d11ef5c44a09cb611','8022a4d0d7155c6a40e923e9f8360afb','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',8,'mdl_f26d11ef5c44a09cb611','077d2ddf13fba2b56bf64a3c5ad6e602','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',9,'mdl_f26d11ef5c44a09cb611','b9ad62ea6e63ae257b166be7264bec06','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',10,'mdl_f26d11ef5c44a09cb611','70be4a1f3d67a2b8749291a2f0138a63','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',11,'mdl_f26d11ef5c44a09cb611','6f72aef52f0424d8a79039c3b05f18f2','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',12,'mdl_f26d11ef5c44a09cb611','dc4852ee7d7261c59d80fa097d4c1067','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',13,'mdl_f26d11ef5c44a09cb611','e4921e765f53303ab53ff7c94949c037','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',14,'mdl_f26d11ef5c44a09cb611','0039051559d505e1333bdfd0942d5fa1','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',15,'mdl_f26d11ef5c44a09cb611','4ead96cd74b182792514bdfe29097e20','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',16,'mdl_f26d11ef5c44a09cb611','c58862a4cf774a1bd11dd6b9bffbfcd0','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',17,'mdl_f26d11ef5c44a09cb611','5c6b7781bc7e840182cb3823a8e37a7b','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',18,'mdl_f26d11ef5c44a09cb611','89de475cfef6651d3964be2bd38ee486','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',19,'mdl_f26d11ef5c44a09cb611','adeaccce1fcc7600dd86c109ecf7ed93','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',20,'mdl_f26d11ef5c44a09cb611','792d54da14cdcd6a47b9bbf90b56b84e','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',21,'mdl_f26d11ef5c44a09cb611','2e311e54ef132c301f79aa3e3aa659bc','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',22,'mdl_f26d11ef5c44a09cb611','55f04b2eea48450834a3ff60d18afc14','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',23,'mdl_f26d11ef5c44a09cb611','031a584821dffc60da0907fc45c8d834','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',24,'mdl_f26d11ef5c44a09cb611','9f194593cf2f52b60fb4147a3484430a','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',25,'mdl_f26d11ef5c44a09cb611','e9ed34bf19d06058d70e3e434f506d1d','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',26,'mdl_f26d11ef5c44a09cb611','be510982877b0acce6d181c1670776a0','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',27,'mdl_f26d11ef5c44a09cb611','b492b8120c1b6537e58ba23f5f248cf8','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',28,'mdl_f26d11ef5c44a09cb611','1555c917336835070ca1df4ac4488f74','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',29,'mdl_f26d11ef5c44a09cb611','809e2c49d05573421cb7526c501305ba','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',30,'mdl_f26d11ef5c44a09cb611','c512422e8909455f99cf98df42d6be4f','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',31,'mdl_f26d11ef5c44a09cb611','cde52820a9cb21187940c9c9496d5ac0','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',32,'mdl_f26d11ef5c44a09cb611','4ef24d07b8d59a996dc19c1fa1ceadc7','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',33,'mdl_f26d11ef5c44a09cb611','661db4ce388e8c8a73dbc50a7226f451','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',34,'mdl_f26d11ef5c44a09cb611','9d298f6dfa4feadd6ca072235f5cca03','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',35,'mdl_f26d11ef5c44a09cb611','8804e02367e02528be455970f3350790','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',36,'mdl_f26d11ef5c44a09cb611','b444487d2ecf2a5b328ae888956b7113','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',37,'mdl_f26d11ef5c44a09cb611','71da1811446b1647f6088deebf923564','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',38,'mdl_f26d11ef5c44a09cb611','b1855ec6dd8fc71401b0d48a9370f9f8','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',39,'mdl_f26d11ef5c44a09cb611','0f0811699ea54fd150068a24a0ea2c1b','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',40,'mdl_f26d11ef5c44a09cb611','1d694ac169a2c5170b328daa1966f77c','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',41,'mdl_f26d11ef5c44a09cb611','962d379c28c16e600af7cd4e35c311d1','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',42,'mdl_f26d11ef5c44a09cb611','c27ddb3aa58abc5a5bae1782e24da6b1','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',43,'mdl_f26d11ef5c44a09cb611','78dc525cb201b6c6e1367d0f251d32ef','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',44,'mdl_f26d11ef5c44a09cb611','50b5115a3d12a88a6f71f9b57d92209a','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',45,'mdl_f26d11ef5c44a09cb611','0465285ac923726ae42661d8fe651076','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',46,'mdl_f26d11ef5c44a09cb611','9301cf198e956cf91ee7ed614b732e59','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',47,'mdl_f26d11ef5c44a09cb611','44f8c979999aa940c0c458d7a21dd2ac','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',48,'mdl_f26d11ef5c44a09cb611','f44cfd152230c8f0c5f1cf0c33936c53','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',49,'mdl_f26d11ef5c44a09cb611','b4b0f9cb52c2d6221c23d4f8bdb92f11','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',50,'mdl_f26d11ef5c44a09cb611','0a2706f9646b07ce95380fd31928bcd0','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',51,'mdl_f26d11ef5c44a09cb611','76bc1b1f24cafefc2794218c085f0713','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',52,'mdl_f26d11ef5c44a09cb611','c62ce73f147b89fea0d209bb7de6ac13','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',53,'mdl_f26d11ef5c44a09cb611','a5e7b7431a99aaedadf279ea23b00973','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',54,'mdl_f26d11ef5c44a09cb611','8b2c5bea6669212ed77ffbcdb24012ff','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',55,'mdl_f26d11ef5c44a09cb611','034e6b1e58bc16899d47b50fda3f2438','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',56,'mdl_f26d11ef5c44a09cb611','db8b785fb1b97e828fe92af7aa990da6','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',57,'mdl_f26d11ef5c44a09cb611','90515b9dd53ed408cc61f07ef3d51ca2','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',58,'mdl_f26d11ef5c44a09cb611','d1fa53741d182ed9bef6367fa9d5e39b','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',59,'mdl_f26d11ef5c44a09cb611','1917958c90df68f993dbb4b5c5c4ad59','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',60,'mdl_f26d11ef5c44a09cb611','059ad550790a7b7b97697ad97b1b62a4','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',61,'mdl_f26d11ef5c44a09cb611','01cd448dc46f47ee8c03020f242de964','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',62,'mdl_f26d11ef5c44a09cb611','090844e90af1453f8d3bce66d9ea110e','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',63,'mdl_f26d11ef5c44a09cb611','ce18cbffa1c9667f3072797ba882409f','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',64,'mdl_f26d11ef5c44a09cb611','3f7d11ffdf7a4160e15428f71a47411c','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',65,'mdl_f26d11ef5c44a09cb611','09ba99950c13792b7b263b36d7280dd0','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',66,'mdl_f26d11ef5c44a09cb611','229e8641634b68426f39cd11994b6a57','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',67,'mdl_f26d11ef5c44a09cb611','95ae2f84bc1d48fe5c15fbab2516cf2d','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',68,'mdl_f26d11ef5c44a09cb611','2e328e1b188ac71e426f974c5dd78f4a','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',69,'mdl_f26d11ef5c44a09cb611','1d1880ad7d422f09aac18ee5fb80227f','[0.6,0.8]'),('scp_4e6fc1307c7d53a888bc',70,'mdl_f26d11ef5c44a09cb611','ff0def57e663468e36b32be584d74bab','[0.6,0.8]'),('scp_4f5a3738d2691901cf74',1,'mdl_f26d11ef5c44a09cb611','f6a4607718ccd6d712a8c696aeaa8df7','[0.6,0.8]'),('scp_a0c860559670bc072514',1,'mdl_f26d11ef5c44a09cb611','622798f37f6038550a1d0f38f084ea5a','[0.6,0.8]'),('scp_abc3dd19886a04a4460d',1,'mdl_f26d11ef5c44a09cb611','5922a940364fd6ca32c8141cb6061984','[0.6,0.8]'),('scp_abc3dd19886a04a4460d',2,'mdl_f26d11ef5c44a09cb611','31d9a90062f7f7a95db0b243c399c4b2','[0.6,0.8]'),('scp_abc3dd19886a04a4460d',3,'mdl_f26d11ef5c44a09cb611','d44306ad802118d0f362cbeaded502b7','[0.6,0.8]'),('scp_abc3dd19886a04a4460d',5,'mdl_f26d11ef5c44a09cb611','6d375045a19d64666fb4ff0b837270c1','[0.6,0.8]'),('scp_abc3dd19886a04a4460d',6,'mdl_f26d11ef5c44a09cb611','5c57c562b244fe2263b74638d3bbcc0c','[0.6,0.8]'),('scp_c480fa5fa292d9e3d472',1,'mdl_f26d11ef5c44a09cb611','622798f37f6038550a1d0f38f084ea5a','[0.6,0.8]'),('scp_f4be70e126f7fc0c70d3',1,'mdl_f26d11ef5c44a09cb611','622798f37f6038550a1d0f38f084ea5a','[0.6,0.8]');

--
-- Table structure for table `server_secrets`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `server_secrets` (
  `name` varchar(32) COLLATE utf8mb4_0900_bin NOT NULL,
  `secret` varchar(64) COLLATE utf8mb4_0900_bin NOT NULL,
  PRIMARY KEY (`name`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `server_secrets`
--

INSERT INTO `server_secrets` VALUES ('history','1bc2740ba75bb5c4f45aef739557e64a5120ec1ad2e0bb77c0dc6e47458f5807'),('sync_cursor_key','af9179e84702a7d349ed8cfab17d01d136259a77cc8a6f3442e165a116ba6f74');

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
  PRIMARY KEY (`id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `servers`
--

INSERT INTO `servers` VALUES ('srv_9cd57d86de9915bc41a6',28,60,1);

--
-- Table structure for table `users`
--

/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `users` (
  `id` varchar(24) COLLATE utf8mb4_0900_bin NOT NULL,
  `name` varchar(100) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` bigint NOT NULL,
  PRIMARY KEY (`id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `users`
--

INSERT INTO `users` VALUES ('usr_3eb6ce4ef8c9d012ba19','gone',1798914031440),('usr_489c9b10b0488c1fd89d','guest',1798914031426),('usr_6f8bd4332926b9fb8c0f','owner',1798914029825),('usr_95c9c1ff3a42af09b6fb','alice',1798914031389),('usr_c2f47b48c6ce5618227b','bob',1798914031409);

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
  PRIMARY KEY (`member_id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `workspace_event_cursors`
--

INSERT INTO `workspace_event_cursors` VALUES ('mem_1a9777f2c1a664046e4b',0,0,1,0,0),('mem_30fbaeacc2097caf5fbc',122,133615911369938,2,87,102754572217189),('mem_3c8b01308348083ec186',0,0,1,0,0),('mem_5173467b61417f3ce1eb',23,76569653881540,1,0,0),('mem_64cb5d6beffb2efeda26',0,0,1,0,0),('mem_723df7c86274f04786f9',111,138726894524837,1,0,0),('mem_bcffd20d509deb7f4721',0,0,1,0,0);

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
  PRIMARY KEY (`id`) /*T![clustered_index] CLUSTERED */,
  UNIQUE KEY `by_user` (`user_id`,`workspace_id`),
  KEY `by_state` (`state`,`workspace_id`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `workspace_members`
--

INSERT INTO `workspace_members` VALUES ('mem_1a9777f2c1a664046e4b','wsp_e952e8dfdc31a6bb61a3',NULL,'agent','mch_f9088a7d27cda1f8ea12','bot','member','active',1,1798914031478),('mem_30fbaeacc2097caf5fbc','wsp_e952e8dfdc31a6bb61a3','usr_c2f47b48c6ce5618227b','human',NULL,'bob','admin','active',2,1798914031417),('mem_3c8b01308348083ec186','wsp_e952e8dfdc31a6bb61a3',NULL,'service',NULL,'ci','member','active',1,1798914031521),('mem_5173467b61417f3ce1eb','wsp_e952e8dfdc31a6bb61a3','usr_489c9b10b0488c1fd89d','human',NULL,'guest','guest','active',1,1798914031432),('mem_64cb5d6beffb2efeda26','wsp_e952e8dfdc31a6bb61a3','usr_6f8bd4332926b9fb8c0f','human',NULL,'owner','owner','active',1,1798914031375),('mem_723df7c86274f04786f9','wsp_e952e8dfdc31a6bb61a3','usr_95c9c1ff3a42af09b6fb','human',NULL,'alice','admin','active',1,1798914031400),('mem_bcffd20d509deb7f4721','wsp_e952e8dfdc31a6bb61a3',NULL,'human',NULL,'gone','member','removed',1,1798914031451);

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
  PRIMARY KEY (`id`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `workspaces`
--

INSERT INTO `workspaces` VALUES ('wsp_e952e8dfdc31a6bb61a3','team',1,1798914031375);
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

-- Dump completed on 2027-01-02 18:20:56
