export const feed = {
  Conversation: "会话",
  Messages: "消息",
  Today: "今天",
  Yesterday: "昨天",
};
