// The peers that only add up usage, beside the whole report.
import { typical } from "../support/inputs";
import { copyForPeers, labelOf, peerCommand, type Peer } from "../support/peers";
import { cli, race, run } from "../support/processes";
import { within, type Part } from "../support/rows";

const against = (peer: Peer, argumentsFor: (agents: string) => string[]): Part => ({
  name: `peers/${peer}`,
  async *measure({ seed }) {
    for (const megabytes of [1, 100]) {
      const { agents, copy } = copyForPeers(await typical(megabytes, seed));
      const command = peerCommand(peer, argumentsFor(agents));
      if (!/"totalTokens": ?[1-9]/.test(run(command).stdout)) throw new Error(`${peer} found no usage.`);
      const [time, peerTime] = race(7, cli(["report", copy]), command);
      yield within(`CLI: \`report\`, ${megabytes} MB, beside ${labelOf(peer)}`, time, 1, "peer", peerTime);
    }
  },
});

export const PEER_PARTS = [
  against("ccusage", (agents) => ["openclaw", "session", "--open-claw-path", agents, "--offline", "--json"]),
  against("llm-usage-metrics", (agents) => [
    "session",
    "--source",
    "openclaw",
    "--openclaw-dir",
    agents,
    "--pricing-offline",
    "--json",
    "--quiet",
  ]),
];
