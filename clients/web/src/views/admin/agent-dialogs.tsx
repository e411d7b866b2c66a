import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Machine } from "../../state/administration.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Check, Choice } from "../controls.js";
import { Dialog } from "../dialog.js";
import { roleOptions } from "../dialogs/people.js";
import { Field } from "../parts.js";
import { showSecrets, useAdministration } from "./parts.js";

type ProgramRole = "admin" | "guest" | "member";
const ROLES = roleOptions(false) as [ProgramRole, string][];

export function NewAgent({ machines, onMade }: { machines: Machine[]; onMade(): unknown }) {
  const administration = useAdministration();
  const [name, role, machineId] = [useSignal(""), useSignal<ProgramRole>("member"), useSignal("")];
  // If the agent is refused, the next try uses the machine that this one made.
  const made = useRef<{ machineId: string; token: string } | undefined>(undefined);
  const action = async () => {
    if (!machineId.value) made.current ??= await administration.createMachine(name.value);
    const own = machineId.value ? undefined : made.current;
    const request = {
      name: name.value,
      role: role.value,
      machineId: own?.machineId ?? machineId.value,
    };
    const { token } = await administration.createAgent(request).finally(onMade);
    showSecrets(name.value, {
      [t("Agent's token")]: token,
      ...(own && { [t("Machine's token")]: own.token }),
    });
  };
  const places = machines.map((machine) => [machine.machineId, machine.name] as const);
  return (
    <Dialog title={t("New agent")} submit={{ verb: t("Create"), action }}>
      <Field label={t("Name")} value={name} required maxLength={100} />
      <Choice
        label={t("Machine")}
        value={machineId}
        options={[["", t("A new one of its own")], ...places]}
      />
      <Choice label={t("Role")} value={role} options={ROLES} />
    </Dialog>
  );
}

export function NewServiceAccount({ onMade }: { onMade(): unknown }) {
  const administration = useAdministration();
  const [name, role, readOnly] = [
    useSignal(""),
    useSignal<ProgramRole>("member"),
    useSignal(false),
  ];
  const action = async () => {
    const { token } = await administration.createServiceAccount({
      name: name.value,
      role: role.value,
      readOnly: readOnly.value,
    });
    showSecrets(name.value, { [t("Token")]: token });
    onMade();
  };
  return (
    <Dialog title={t("New service account")} submit={{ verb: t("Create"), action }}>
      <Field label={t("Name")} value={name} required maxLength={100} />
      <Choice label={t("Role")} value={role} options={ROLES} />
      <Check label={t("Its token can only read")} value={readOnly} />
    </Dialog>
  );
}

export function SetEndpoint({ machine, onSet }: { machine: Machine; onSet(): unknown }) {
  const { api } = useChat();
  const [url, version] = [
    useSignal(machine.endpoint?.url ?? ""),
    useSignal(machine.daemonVersion ?? ""),
  ];
  const action = async () => {
    const { secret } = await api.setEndpoint(machine.machineId, {
      url: url.value.trim(),
      daemonVersion: version.value.trim() || null,
    });
    showSecrets(machine.name, { [t("Signing secret")]: secret });
    onSet();
  };
  return (
    <Dialog title={t("Set endpoint")} submit={{ verb: t("Save"), action }}>
      <p class="quiet">
        {t(
          "What wakes this machine's agents is posted to this address. Saving makes a new signing secret.",
        )}
      </p>
      <Field label={t("URL")} value={url} type="url" required placeholder="https://" />
      <Field label={t("Version, if the server requires one")} value={version} />
    </Dialog>
  );
}
