// The reader's questions in their order, and what draws their cards again when the choice or the width changes.
//
// A card's `make` takes the choice, and the card's `width` and `tab`. It returns nothing if the card has no place on this
// page, or else an `answer` in a sentence, a `body`, `rows` and `columns` for its table, `commands`, `tabs` and `tab`.
// `reads` names the query without which there is no answer, and `ignores` the parts of the choice that do not apply.

const BOTH = ["period", "repository"];
const QUESTIONS = [
  [
    "Cost",
    "What did it cost?",
    [
      { id: "totals", make: totalsCard, isWide: true },
      { id: "spending", title: "Cost over time", make: spendingCard, isWide: true, hasPlot: true },
    ],
  ],
  [
    "Change and advice",
    "Why did it change, and what would help?",
    [
      { id: "change", title: "Against the period before", make: changeCard, reads: "drivers" },
      { id: "advice", title: "What to change", make: adviceCard },
    ],
  ],
  [
    "Breakdown",
    "Where did the money go?",
    [
      { id: "models", title: "By model", make: modelsCard },
      { id: "places", title: "By repository or project", make: placesCard },
      { id: "token-kinds", title: "By kind of token", make: tokenKindsCard, reads: "token_kinds" },
      { id: "context-sizes", title: "By size of context", make: contextSizesCard, reads: "context_sizes" },
      { id: "outcomes", title: "What led to a commit", make: outcomesCard, reads: "outcomes", isWide: true },
      { id: "sources", title: "By source", make: sourcesCard },
      {
        id: "freshness",
        title: "When each source was last heard from",
        make: freshnessCard,
        reads: "freshness",
        ignores: BOTH,
      },
      { id: "clients", title: "By client", make: clientsCard, isWide: true },
    ],
  ],
  [
    "Sessions",
    "Which sessions matter?",
    [
      { id: "sessions", title: "The costliest sessions", make: sessionsCard },
      { id: "contexts", title: "The largest contexts", make: contextsCard, reads: "contexts", hasPlot: true },
    ],
  ],
  [
    "Cache",
    "Is the cache working?",
    [
      { id: "hit-rate", title: "Hit rate", make: hitRateCard, hasPlot: true },
      { id: "misses", title: "What misses cost", make: missesCard, reads: "misses" },
    ],
  ],
  [
    "Limits",
    "How close are the plan's limits?",
    [
      {
        id: "limits",
        title: "How much of each window was used",
        make: limitsCard,
        reads: "limits",
        ignores: ["repository"],
        isWide: true,
      },
    ],
  ],
  [
    "Time and tools",
    "How did the work go?",
    [
      { id: "time", title: "Where the time went", make: timeCard, reads: "time" },
      { id: "denials", title: "What was refused", make: denialsCard, reads: "denials" },
      { id: "tools", title: "Tools", make: toolsCard, reads: "tools" },
      { id: "subagents", title: "Subagents", make: subagentsCard, reads: "subagents" },
      { id: "activity", title: "Hours of the week", make: activityCard, isWide: true },
    ],
  ],
  [
    "Logs",
    "What do the logs hold?",
    [
      { id: "record-types", title: "Types of record", make: recordTypesCard, reads: "record_types", ignores: BOTH },
      {
        id: "novelties",
        title: "New in recent client versions",
        make: noveltiesCard,
        reads: "novelties",
        ignores: BOTH,
      },
    ],
  ],
];

const CARDS = QUESTIONS.flatMap(([, , cards]) => cards);
const [main, nav, subtitle] = ["main", "nav", "#subtitle"].map((selector) => document.querySelector(selector));
const [periodList, repositoryList] = BOTH.map((id) => document.getElementById(id));
const chosen = () => new Choice(Number(periodList.value), Number(repositoryList.value));

function drawCard(card, choice) {
  const { section } = card;
  const wasOpen = Boolean(section.querySelector("details[open]"));
  section.querySelectorAll(".js-plotly-plot").forEach((canvas) => Plotly.purge(canvas));
  const lack = answers.lacks[card.reads];
  const width = section.clientWidth - 2 * parseFloat(getComputedStyle(section).paddingLeft);
  const made = lack
    ? { answer: `The exports cannot answer this: ${lack}` }
    : card.make(choice, { width, tab: card.tab });
  section.hidden = !made;
  if (!made) return;

  const ignored = (card.ignores ?? []).filter((part) => (part === "period" ? choice.hasPeriod : choice.hasRepository));
  const tabButton = (tab) => {
    const button = having(element("button", tab), { "aria-pressed": tab === made.tab });
    button.onclick = () => {
      card.tab = tab;
      drawCard(card, choice);
      section.querySelector('[aria-pressed="true"]').focus();
    };
    return button;
  };
  const heading = element("div", element("h3", card.title), element("p.answer", made.answer));
  const table = made.rows && Object.assign(figures(card.title, made.rows, made.columns), { open: wasOpen });
  const parts = [
    card.title && element("header", heading, made.tabs && element("div.tabs", made.tabs.map(tabButton))),
    !lack && ignored.length > 0 && element("p.aside", `This does not follow the chosen ${ignored.join(" or ")}.`),
    made.body,
    made.commands && element("footer", table, made.commands.map(commandLine)),
  ];
  section.replaceChildren(...parts.flat(Infinity).filter(Boolean));
  for (const chart of section.querySelectorAll(".plot .scrolls"))
    chart.scrollLeft = chart.opensAt - (chart.clientWidth + AXIS_PX) / 2;
}

function whyNothing({ hasRepository }) {
  if (answers.nothing) return answers.nothing;
  const { first_day, last_day } = new Choice(0, Number(repositoryList.value)).totals ?? {};
  const covered = first_day ? ` ${hasRepository ? "Its" : "The"} logs cover ${daySpan(first_day, last_day)}.` : "";
  return `${hasRepository ? "This repository has" : "There is"} no prompt or call in this period.${covered}`;
}

function draw(cards = CARDS) {
  const choice = chosen();
  hideTooltip();
  const days = choice.hasPeriod || choice.totals?.first_day ? daySpan(...choice.span) : "";
  const facts = [days, choice.repository.name, ...answers.filters, `time zone ${answers.timezone}`].filter(Boolean);
  subtitle.replaceChildren(element("span", facts.join(" · ")));
  const [message, questions] = main.children;
  message.hidden = Boolean(choice.totals);
  if (!choice.totals) message.replaceChildren(element("p", withCode(whyNothing(choice))));
  questions.hidden = nav.hidden = !choice.totals;
  if (choice.totals) cards.forEach((card) => drawCard(card, choice));
}

const drawPlots = () => draw(CARDS.filter((card) => card.hasPlot));

function chooseRepository(number) {
  repositoryList.value = number;
  repositoryList.focus({ preventScroll: true });
  choose();
}

function choose() {
  writeAddress();
  followAddress();
}

function followAddress() {
  const unknown = readAddress();
  const warning = Object.assign(document.getElementById("unknown"), { hidden: !unknown.length });
  warning.replaceChildren(element("span", `This page has no figures for ${listed(unknown)}, so that is not chosen.`));
  draw();
}

function layOut() {
  for (const card of CARDS)
    card.section = having(element(`section.card${card.isWide ? ".wide" : ""}`), { id: card.id });
  const question = ([, words, cards], number) => [
    having(element("h2", words), { id: `question-${number}` }),
    element(
      "div.cards",
      cards.map((card) => card.section),
    ),
  ];
  // A link to a heading must not take the choice out of the address.
  const link = ([name], number) => {
    const made = having(element("a", name), { href: `#question-${number}` });
    made.onclick = (event) => {
      event.preventDefault();
      const heading = having(document.getElementById(`question-${number}`), { tabindex: -1 });
      heading.scrollIntoView();
      heading.focus({ preventScroll: true });
    };
    return made;
  };
  nav.append(...QUESTIONS.map(link));
  main.append(element("div.card"), element("div", QUESTIONS.map(question)));
  const footer = document.querySelector("body > footer");
  if (answers.folder) footer.append(` Run the commands in the folder that holds ${answers.folder}.`);
  if (answers.needs_warehouse) footer.append(" The commands need CCETL_WAREHOUSE to name this page's warehouse.");
  watchKeyboard(document.getElementById("choice"));

  const option = (name, number) => having(element("option", name), { value: number });
  const labels = distinctLabels(answers.repositories.slice(1).map(({ name }) => name));
  periodList.append(...answers.periods.map(({ name }, number) => option(name, number)));
  repositoryList.append(...["All repositories", ...labels].map(option));
  const unlisted = answers.repository_count - labels.length;
  if (unlisted)
    repositoryList.append(having(element("option", `${whole(unlisted)} more need --repository`), { disabled: "" }));
  Object.assign(document.getElementById("choice"), { hidden: Boolean(answers.nothing), onchange: choose });
}

async function start() {
  layOut();
  followAddress();
  addEventListener("popstate", followAddress);
  addEventListener("pageshow", (event) => event.persisted && followAddress());
  addEventListener("click", (event) => event.target.closest(".plot, .week") || hideTooltip());
  await loadPlotly();
  drawPlots();
  // A phone also reports a resize when its address bar slides away.
  let width = main.clientWidth;
  addEventListener("resize", () => width !== (width = main.clientWidth) && drawPlots());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawPlots);
  for (const event of ["beforeprint", "afterprint"]) {
    addEventListener(event, () => {
      document.body.classList.toggle("on-paper", event === "beforeprint");
      drawPlots();
    });
  }
  main.dataset.ready = "";
}

start();
