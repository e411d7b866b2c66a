import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { changes } from "../../edits.js";
import { act } from "../../state/notices.js";
import { pictureAddress } from "../../state/pictures.js";
import { afterProfileChange, loadProfile, profileOf } from "../../state/profile.js";
import { t } from "../../words/index.js";
import { useAccount } from "../context.js";
import { Action, useLoaded } from "../controls.js";
import { Dialog } from "../dialog.js";
import { Avatar, Field } from "../parts.js";

export function OwnAvatar() {
  const account = useAccount();
  useLoaded(() => loadProfile(account)); // If it fails, the initials stand in.
  const { name, pictureId, userId } = profileOf(account);
  return (
    <Avatar
      name={name}
      picture={pictureAddress(pictureId, () => account.client.accounts.picture(userId))}
    />
  );
}

export function EditProfile() {
  const account = useAccount();
  const { accounts } = account.client;
  const { userId, pictureId, ...profile } = profileOf(account);
  const seen = useRef({ name: profile.name, title: profile.title ?? "" }).current;
  const [name, title] = [useSignal(seen.name), useSignal(seen.title)];
  const chooser = useRef<HTMLInputElement>(null);
  const tools = useRef<HTMLDivElement>(null);
  const save = async (change: Promise<unknown>) => {
    await change;
    await afterProfileChange(account);
  };
  const upload = async (input: HTMLInputElement) => {
    const [file] = input.files ?? [];
    input.value = "";
    if (file) await save(accounts.setPicture(userId, file));
  };
  const remove = async () => {
    tools.current?.querySelector("button")?.focus(); // This one is about to go.
    await save(accounts.removePicture(userId));
  };
  const action = async () => {
    const mine = changes(seen, { name: name.value, title: title.value.trim() });
    if (!Object.keys(mine).length) return;
    await save(
      accounts.changeUser(userId, { ...mine, title: mine.title === "" ? null : mine.title }),
    );
  };
  return (
    <Dialog title={t("Edit profile")} submit={{ verb: t("Save"), action }}>
      <Field label={t("Name")} value={name} required maxLength={100} />
      <Field label={t("Title, such as your team")} value={title} maxLength={100} />
      <div class="profile" ref={tools}>
        <OwnAvatar />
        <Action onClick={() => chooser.current?.click()}>{t("Choose a picture")}</Action>
        {pictureId && (
          <Action class="link" onClick={remove}>
            {t("Remove picture")}
          </Action>
        )}
        <input
          ref={chooser}
          type="file"
          accept="image/*"
          hidden
          onChange={({ currentTarget }) => act(() => upload(currentTarget))}
        />
      </div>
    </Dialog>
  );
}
