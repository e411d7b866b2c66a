export const dialogs = {
  Cancel: "取消",
  Close: "关闭",
};
