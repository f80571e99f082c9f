// Where did the money go?

const DRAWN_SHARES = 8;
const TOKEN_KINDS = {
  cache_read: "Reading the cache",
  cache_write_5m: "Writing to the cache for 5 minutes",
  cache_write_1h: "Writing to the cache for an hour",
  input: "Input outside the cache",
  output: "Output and thinking",
  web_search: "Web searches",
};

/** Rows have a `name` for the table, a `label` for the bar, and `cost_usd`. */
function costShares(choice, heading, view, rows, answer) {
  const commands = [choice.report(view)];
  if (!rows.length) return { answer: "No call has a price.", commands };
  const share = (row) => (row.cost_usd === null ? "" : percent(row.cost_usd / choice.totals.cost_usd));
  const bar = (row) => ({
    name: row.label ?? row.name,
    amount: dollars(row.cost_usd),
    detail: share(row) || " ",
    parts: [[row.cost_usd, row.others ? "grey" : "blue"]],
  });
  const rest = rows.slice(DRAWN_SHARES - 1);
  const others = sum(rest.map((row) => row.others || 1));
  const drawn =
    rest.length > 1
      ? [
          ...rows.slice(0, DRAWN_SHARES - 1),
          { name: `${whole(others)} others`, others, cost_usd: total(rest, "cost_usd") },
        ]
      : rows;
  const top = highest(rows, (row) => (row.others ? -1 : row.cost_usd));
  return {
    answer: top.cost_usd
      ? (answer ?? [bold(top.short ?? top.name), ` took ${share(top)} of the cost.`])
      : "No call has a cost.",
    body: ranking(drawn.map(bar)),
    rows,
    columns: [
      [heading, (row) => row.name],
      ["Cost", (row) => dollars(row.cost_usd)],
      ["Share", share],
      ...("calls" in top ? [["Calls", (row) => whole(row.calls)]] : []),
    ],
    commands,
  };
}

function breakdown(choice, subject) {
  const named = (row) => ({
    ...row,
    value: row.name,
    name: row.others ? `${whole(row.others)} others` : (row.name ?? "unknown"),
  });
  return choice
    .rows("breakdowns")
    .filter((row) => row.subject === subject)
    .map(named);
}

const modelsCard = (choice) => costShares(choice, "Model", "cost_by_model", breakdown(choice, "model"));

/** Within one repository, what is left to tell apart is its folders. */
function placesCard(choice, { tab = choice.hasRepository ? "Project" : "Repository" }) {
  const rows = breakdown(choice, tab.toLowerCase());
  const labels = distinctLabels(rows.map((row) => row.value));
  rows.forEach((row, place) => {
    if (row.others) return;
    row.short = labels[place];
    row.label = pathLabel(row.short, row.value);
    const number = answers.repositories.findIndex(({ name }) => name === row.value);
    if (tab === "Repository" && number > 0 && !choice.hasRepository) {
      row.label = Object.assign(element("button", row.label), { onclick: () => chooseRepository(number) });
    }
  });
  return { ...costShares(choice, tab, `cost_by_${tab.toLowerCase()}`, rows), tabs: ["Repository", "Project"], tab };
}

function tokenKindsCard(choice) {
  const rows = choice.rows("token_kinds").map((row) => ({ ...row, name: TOKEN_KINDS[row.kind] }));
  return costShares(choice, "Kind", "cost_by_token_kind", rows);
}

function contextSizesCard(choice) {
  const name = ({ min_context_tokens: least, below_tokens: most }) =>
    most === null
      ? `${compact(least)} tokens or more`
      : least
        ? `${compact(least)} to ${compact(most)} tokens`
        : `Under ${compact(most)} tokens`;
  const rows = choice.rows("context_sizes").map((row) => ({ ...row, name: name(row) }));
  const large = rows.filter((row) => row.min_context_tokens >= 200_000);
  const answer = large.length
    ? [
        "Contexts of 200K tokens or more took ",
        bold(percent(total(large, "cost_usd") / choice.totals.cost_usd)),
        ` of the cost, in ${percent(total(large, "calls") / choice.totals.calls)} of the calls.`,
      ]
    : "No context reached 200K tokens.";
  return costShares(choice, "Context", "cost_by_context_size", rows, answer);
}

function outcomesCard(choice) {
  const name = (row) => (row.commits ? "Led to a commit" : "No commit seen");
  const rows = choice.rows("outcomes").map((row) => ({ ...row, name: name(row) }));
  const { commits, cost_usd } = rows.find((row) => row.commits) ?? {};
  const answer = commits
    ? [bold(percent(cost_usd / choice.totals.cost_usd)), ` of the cost went into ${counted(commits, "commit")}.`]
    : "No log shows a commit.";
  const card = costShares(choice, "Outcome", "cost_by_outcome", rows, answer);
  const caveat = "Reviews and research commit nothing, and no log shows a commit made by hand. `ccetl shipped` reads git.";
  return { ...card, body: card.body && [card.body, note(withCode(caveat))] };
}

function clientsCard(choice) {
  const hasSeveral = breakdown(new Choice(0, 0), "client").length > 1;
  return hasSeveral && costShares(choice, "Client", "cost_by_client", breakdown(choice, "client"));
}

/** The clients that have an ability, which is a column of the view `clients`. */
const clientsWith = (ability) => answers.clients.filter((client) => client[ability]);
const clientTitles = (ability) => listed(clientsWith(ability).map((client) => client.title));
const isAble = (row, ability) => clientsWith(ability).some(({ client }) => client === row.value);
const hasCallsWith = (choice, ability) => breakdown(choice, "client").some((row) => isAble(row, ability));

function otherClientsNote(choice, ability, basis) {
  const others = breakdown(choice, "client").filter((row) => !isAble(row, ability));
  const [calls, cost] = [total(others, "calls"), total(others, "cost_usd")];
  const leftOut = `${counted(calls, "call")} of other clients${cost ? `, which cost ${dollars(cost)}` : ""}`;
  return calls > 0 && note(`This rests on ${basis}, so it leaves out ${leftOut}.`);
}
