/** Export, import, retention and erasure. */
export const keeping = {
  "Download what you wrote": "下载你写的内容",
  Download: "下载",
  "You get a zip of your own messages and files in {name}, from channels that you have left too. Its admins see that you did this, but not what is in it.":
    "你将得到一个 zip 文件，包含你在 {name} 中发送的消息和文件，已退出的频道也在内。管理员会看到你进行了导出，但看不到其内容。",
  "Files that are no longer on the server: {count}.": "有 {count} 个文件已不在服务器上。",
  "{count} channel": "{count} 个频道",
  "{count} channels": "{count} 个频道",
  "{count} DM": "{count} 个私信会话",
  "{count} DMs": "{count} 个私信会话",
  "{count} message": "{count} 条消息",
  "{count} messages": "{count} 条消息",
  "{count} file": "{count} 个文件",
  "{count} files": "{count} 个文件",
  "Delete for good": "永久删除",
  "Delete channel": "删除频道",
  "Delete workspace": "删除工作区",
  "Delete {name}?": "删除 {name}？",
  "This deletes {amounts}.": "这将删除 {amounts}。",
  "This deletes at least {amounts}.": "这将删除至少 {amounts}。",
  "Type “{name}” to go on": "输入“{name}”以继续",
  "Nothing was deleted: that is not the name.": "名称不符，未删除任何内容。",
  "{name} has been deleted.": "{name} 已删除。",
  "It goes for everyone, with its threads. This cannot be undone; archiving can.":
    "频道及其讨论串将对所有人删除，且无法撤销。归档则可以撤销。",
  "It goes for everyone, private channels and DMs too. This cannot be undone.":
    "工作区将对所有人删除，包括私有频道和私信，且无法撤销。",
  Retention: "消息保留",
  "Change retention": "更改保留期限",
  "Retention in {name}": "{name} 的消息保留",
  "Days to keep messages": "消息保留天数",
  "Messages are kept for ever.": "消息永久保留。",
  "Messages are deleted after {count} day.": "消息将在 {count} 天后删除。",
  "Messages are deleted after {count} days.": "消息将在 {count} 天后删除。",
  "Leave it empty to follow the workspace's setting.": "留空则沿用工作区的设置。",
  "Leave it empty to keep everything. It covers DMs, and each channel without a setting of its own.":
    "留空则保留全部消息。此设置适用于私信，以及没有单独设置的频道。",
  "Delete the old messages of {name}?": "删除 {name} 的旧消息？",
  "They go at once, with their files. This cannot be undone.":
    "消息及其文件将立即删除，且无法撤销。",
  "Not claimed": "未认领",
  Invite: "邀请",
  "Invite {name}": "邀请 {name}",
  "Until {end}, the first person to use this link becomes {name}, with their channels and DMs. Give it to nobody else.":
    "在 {end} 之前，第一个使用此链接的人将成为 {name}，并获得其频道和私信。请勿交给他人。",
  "{actor} exported the public channels": "{actor} 导出了公开频道",
  "{actor} exported the workspace, with private channels and DMs":
    "{actor} 导出了工作区，包括私有频道和私信",
  "{actor} exported the conversation {subject}": "{actor} 导出了会话 {subject}",
  "{actor} exported what they wrote": "{actor} 导出了自己写的内容",
  "{actor} deleted the channel {subject} for good": "{actor} 永久删除了频道 {subject}",
  "{actor} set the retention of {subject}, in days, to {days}":
    "{actor} 将 {subject} 的消息保留期限设为 {days} 天",
  "{actor} removed the retention setting of {subject}": "{actor} 移除了 {subject} 的消息保留设置",
  "{actor} erased {subject} and all that they wrote": "{actor} 抹除了 {subject} 及其写的全部内容",
  "{actor} started an import": "{actor} 开始了导入",
  "The import finished": "导入已完成",
  "{invitedBy} has invited you to take over the history of {name}.":
    "{invitedBy} 邀请你认领 {name} 的历史记录。",
  "{subject} claimed their imported account": "{subject} 认领了导入的账号",
};
