export const composer = {
  Send: "发送",
};
