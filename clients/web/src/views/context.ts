import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Account } from "../state/account.js";
import type { Chat } from "../state/chat.js";

export const AccountContext = createContext<Account | undefined>(undefined);
export const ChatContext = createContext<Chat | undefined>(undefined);

export function useAccount(): Account {
  return useContext(AccountContext) as Account;
}

export function useChat(): Chat {
  return useContext(ChatContext) as Chat;
}
