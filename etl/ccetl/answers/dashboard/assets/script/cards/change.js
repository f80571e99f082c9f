// Why did it change, and what would help?

const perCall = (before, after) => `From ${whole(before)} to ${whole(after)} tokens a call`;
const MOVES = {
  calls: (before, after) => `From ${whole(before)} to ${whole(after)}`,
  models: (before, after) =>
    `The same tokens cost ${percent(Math.abs(after - before))} ${after < before ? "less" : "more"}`,
};

function changeCard(choice) {
  const [change] = choice.rows("change");
  if (!change) return { answer: "No call here has both a date and a price, so there is nothing to compare." };
  const [after, before] = [daySpan(change.since, change.until), daySpan(change.before_since, change.before_until)];
  const commands = [choice.command("explain", { period: change })];
  const scope = !choice.hasPeriod && note("Choose a period at the top to compare another.");
  if (!change.parts.length) {
    const lack = change.before_unpriced_calls ? "no call with a price" : "no calls";
    return { answer: `${after} cannot be compared: the period before it has ${lack}.`, body: scope, commands };
  }
  const rows = change.parts
    .map(([name, title, usd, ...sizes]) => ({ title, usd, move: (MOVES[name] ?? perCall)(...sizes) }))
    .sort((one, other) => Math.abs(other.usd) - Math.abs(one.usd));
  const [rise, fall] = [1, -1].map((sign) => Math.max(0, ...rows.map((row) => sign * row.usd)));
  // Rises go right of a common zero, and falls left.
  const bar = ({ title, usd, move }) => ({
    name: title,
    below: note(move),
    amount: signedDollars(usd),
    parts: [
      [fall + Math.min(usd, 0), "card"],
      [Math.abs(usd), usd > 0 ? "red" : "green"],
    ],
  });
  const difference = total(rows, "usd");
  const verdict =
    Math.abs(difference) < 0.005
      ? "the same as"
      : `${dollars(Math.abs(difference))} ${difference > 0 ? "more" : "less"} than`;
  return {
    answer: [
      `${after} cost `,
      bold(dollars(change.after_usd)),
      ", which is ",
      bold(verdict),
      ` ${before}${change.main_cause ? `, mainly because ${change.main_cause}` : ""}. The parts add up to the difference.`,
    ],
    body: [ranking(rows.map(bar), rise + fall), scope],
    rows: [{ title: before, cost: change.before_usd }, ...rows, { title: after, cost: change.after_usd }],
    columns: [
      ["Part", (row) => row.title],
      ["Cost", (row) => ("cost" in row ? dollars(row.cost) : signedDollars(row.usd))],
    ],
    commands,
  };
}

const SHOWN_ADVICE = 3;

/** `advise` takes one week unless it is told when to start. */
function adviseCommand(choice) {
  const { first_day } = choice.totals;
  const start = first_day && !choice.period.flags.includes("--since") ? ` --since ${first_day}` : "";
  return choice.command(`advise${start}`);
}

/** Advice replays every call, so the page holds it only for all of its calls together. */
function adviceCard(choice) {
  const card = adviceForAll(new Choice(0, 0));
  if (!choice.hasPeriod && !choice.hasRepository) return card;
  const label = bold("This advice is for the whole page, and not only for your choice. ");
  return {
    ...card,
    answer: [label, card.answer],
    body: [card.body, note("The command below works it out for your choice.")],
    commands: [adviseCommand(choice)],
  };
}

function adviceForAll(choice) {
  const made = choice.rows("in_force");
  const rows = choice.rows("advice");
  // Exports cannot serve the whole view, and `advise` gives what they can.
  const commands = [answers.is_from_exports ? adviseCommand(choice) : choice.report("advice")];
  if (!hasCallsWith(choice, "has_advice"))
    return { answer: "No call was examined: the advice is on Claude Code's settings, and it made no call here." };
  if (answers.is_too_large_for_advice)
    return { answer: "This page has too many calls to replay. The command does it.", commands };
  const limits = [
    made.map((row) =>
      note(`${row.action} is already in force. From the start, it would have saved ${dollars(row.saving_usd)} more.`),
    ),
    answers.unadvised.length > 0 && note(`The exports lack what is needed to judge ${listed(answers.unadvised)}.`),
    otherClientsNote(choice, "has_advice", "Claude Code's settings"),
  ];
  if (!rows.length)
    return {
      answer: `Nothing${made.length ? " more" : ""}. No other settings would have saved enough over these days together.`,
      body: limits,
      commands,
    };
  const saving = (row) => `${row.is_bound ? "at most " : ""}${dollars(row.saving_usd)}`;
  const reasons = (row) => [
    row.evidence && note(withCode(row.evidence)),
    element("p.note.how", withCode(row.how)),
    note("In return: ", withCode(row.trade_off)),
  ];
  const item = (row) =>
    element(
      "li",
      element(
        "div.line",
        element("b.name", row.action),
        element("span.amount", bold(saving(row)), " ", element("small", row.basis)),
      ),
      reasons(row),
    );
  const rest = rows.slice(SHOWN_ADVICE);
  return {
    answer: "What each change alone would have saved. The savings overlap, so do not add them.",
    body: [
      element("ol.ranking.advice", rows.slice(0, SHOWN_ADVICE).map(item)),
      rest.length > 0 && note(`The figures have ${whole(rest.length)} more.`),
      limits,
    ],
    rows,
    columns: [
      ["Change", (row) => [row.action, rest.includes(row) && reasons(row)]],
      ["Saving", saving],
      ["Basis", (row) => row.basis],
    ],
    commands,
  };
}
