import type { Member } from "agentteam-client";
import type { Machine } from "../../state/administration.js";
import { showDialog } from "../../state/dialogs.js";
import { listPeople } from "../../state/people.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Action, Progress, useLoaded } from "../controls.js";
import { confirm } from "../dialog.js";
import { Person } from "../dialogs/people.js";
import { NewAgent, NewServiceAccount, SetEndpoint } from "./agent-dialogs.js";
import { askToRemove, Intro, RowAction, showSecrets, useAdministration } from "./parts.js";

function NewToken({ name, replace }: { name: string; replace(): Promise<{ token: string }> }) {
  const ask = () =>
    confirm({
      title: t("Replace the token of {name}?", { name }),
      text: t("The old one stops working at once, and whatever uses it is disconnected."),
      verb: t("Replace"),
      action: async () => showSecrets(name, { [t("Token")]: (await replace()).token }),
    });
  return <RowAction verb={t("New token")} name={name} onClick={ask} />;
}

function Program({ member, reload }: { member: Member; reload(): unknown }) {
  const [chat, administration] = [useChat(), useAdministration()];
  const name = chat.directory.labelOf(member.memberId);
  return (
    <li>
      <Person member={member} />
      <span class="row">
        <NewToken name={name} replace={() => administration.replaceToken(member)} />
        <RowAction
          verb={t("Remove")}
          name={name}
          onClick={() => askToRemove(chat, member, reload)}
        />
      </span>
    </li>
  );
}

function MachineCard({ machine, reload }: { machine: Machine; reload(): unknown }) {
  const [{ api }, administration] = [useChat(), useAdministration()];
  const { machineId, name, endpoint, agents } = machine;
  const label = t("Machine {name}", { name });
  const remove = () =>
    confirm({
      title: t("Remove {name}?", { name }),
      text: t("Its token stops working."),
      verb: t("Remove"),
      action: () => administration.removeMachine(machineId).then(reload),
    });
  const removeEndpoint = () =>
    confirm({
      title: t("Remove {name}?", { name: endpoint?.url ?? "" }),
      text: t("Its agents then wait for a daemon to connect."),
      verb: t("Remove"),
      action: () => api.removeEndpoint(machineId).then(reload),
    });
  return (
    <ul class="records" aria-label={label}>
      <li class="machine">
        <span class="heading">
          <b>{label}</b>
          <span>{endpoint?.url ?? machine.daemonVersion ?? t("No daemon has connected yet")}</span>
          {endpoint?.lastError && <span class="failure">{endpoint.lastError}</span>}
        </span>
        {machine.upgradeRequired && <span class="tag">{t("needs an upgrade")}</span>}
        <span class="row">
          <RowAction
            verb={t("Set endpoint")}
            name={label}
            onClick={() => showDialog(<SetEndpoint machine={machine} onSet={reload} />)}
          />
          {endpoint && (
            <RowAction verb={t("Remove endpoint")} name={label} onClick={removeEndpoint} />
          )}
          <NewToken name={label} replace={() => administration.replaceMachineToken(machineId)} />
          {!agents.length && <RowAction verb={t("Remove")} name={label} onClick={remove} />}
        </span>
      </li>
      {agents.map((member) => (
        <Program key={member.memberId} member={member} reload={reload} />
      ))}
    </ul>
  );
}

export function Agents() {
  const [chat, administration] = [useChat(), useAdministration()];
  const machines = useLoaded(() => administration.machines());
  const services = useLoaded(async () => {
    const found = (await listPeople(chat)).filter(({ kind }) => kind === "service");
    // A webhook writes as a guest service account, and has its own page.
    const hooks = found.some(({ role }) => role === "guest") ? await administration.webhooks() : [];
    return found.filter(({ memberId }) => hooks.every((hook) => hook.memberId !== memberId));
  });
  const newAgent = () =>
    showDialog(<NewAgent machines={machines.value ?? []} onMade={machines.reload} />);
  return (
    <>
      <Intro text={t("An agent is a member that a program speaks for. It runs on a machine.")}>
        <Action class="button primary" onClick={newAgent}>
          {t("New agent")}
        </Action>
      </Intro>
      {machines.value?.map((machine) => (
        <MachineCard key={machine.machineId} machine={machine} reload={machines.reload} />
      ))}
      <Progress of={machines} none={t("There are no agents.")} />
      <h3>{t("Service accounts")}</h3>
      <Intro text={t("For scripts and integrations that need no machine.")}>
        <Action onClick={() => showDialog(<NewServiceAccount onMade={services.reload} />)}>
          {t("New service account")}
        </Action>
      </Intro>
      <ul class="records">
        {services.value?.map((member) => (
          <Program key={member.memberId} member={member} reload={services.reload} />
        ))}
      </ul>
      <Progress of={services} />
    </>
  );
}
