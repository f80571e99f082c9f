// Which sessions matter?

const sessionName = (row) => row.title || `Session ${row.session_id?.slice(0, 13) ?? "with no id"}`;

/** Where and when it ran, and the command that opens it. */
function sessionLeads(rows) {
  const places = distinctLabels(rows.map((row) => row.repository));
  return rows.map((row, place) => [
    note(
      having(element("bdi", places[place]), { title: row.repository ?? "" }),
      row.day && ` · ${longDay(row.day)}`,
      row.is_subagent && " · in a subagent",
    ),
    row.command && commandLine(row.command),
  ]);
}

const untitledNote = (rows) =>
  rows.every((row) => !row.title) &&
  note(`Titles are left out${document.getElementById("private") ? "" : ", unless the page is written --with-text"}.`);

function sessionsCard(choice) {
  const rows = choice.rows("sessions");
  const commands = [choice.report("cost_by_session")];
  if (!rows.length) return { answer: "No call has a price.", commands };
  const leads = sessionLeads(rows);
  const share = percent(total(rows, "cost_usd") / choice.totals.cost_usd);
  return {
    answer: [
      `${whole(rows.length)} of ${counted(choice.totals.sessions, "session")} took `,
      bold(share),
      " of the cost.",
    ],
    body: [
      ranking(
        rows.map((row, place) => ({
          name: sessionName(row),
          amount: dollars(row.cost_usd),
          parts: [[row.cost_usd, "blue"]],
          below: leads[place],
        })),
      ),
      untitledNote(rows),
    ],
    rows,
    columns: [
      ["Session", sessionName],
      ["Cost", (row) => dollars(row.cost_usd)],
      ["Calls", (row) => whole(row.calls)],
      ["Repository", (row) => row.repository],
    ],
    commands,
  };
}

function contextsCard(choice, { width }) {
  const rows = choice.rows("contexts");
  const commands = [choice.report("peak_context")];
  if (!rows.length) return { answer: "No call reports the size of its prompt.", commands };
  const threads = new Map(choice.rows("growth").map((thread) => [thread.thread_id, thread.points]));
  const line = (row, place) => {
    const points = (threads.get(row.thread_id) ?? []).filter(
      ([call]) => call >= row.first_call && call <= row.last_call,
    );
    return {
      type: "scatter",
      mode: "lines+markers",
      x: points.map(([call]) => call),
      y: points.map(([, tokens]) => tokens),
      customdata: points.map(([, , isCompacted]) => isCompacted),
      cliponaxis: false,
      line: { color: paint(PALETTE[place]), width: 1.75 },
      marker: {
        symbol: points.map(([, , isCompacted]) => (isCompacted ? "diamond" : "circle")),
        size: points.map(([, tokens, isCompacted]) => (isCompacted ? 10 : tokens === row.context_tokens ? 6 : 0)),
        opacity: 1,
        line: { width: 0 },
      },
    };
  };
  const leads = sessionLeads(rows);
  const entry = (row, place) => ({
    name: [swatch(PALETTE[place]), sessionName(row)],
    amount: compact(row.context_tokens),
    below: leads[place],
  });
  const lines = rows.map(line);
  const lastCall = Math.max(...rows.map((row) => row.last_call));
  return {
    answer: [
      "The largest held ",
      bold(counted(rows[0].context_tokens, "token")),
      ". Each call pays for its whole context.",
    ],
    body: [
      plot({
        label: "Tokens of context, call by call",
        traces: lines,
        xaxis: {
          title: { text: "Call", font: { size: 12 }, standoff: 4 },
          tickformat: ",d",
          nticks: 6,
          ...(lastCall < 7 && { dtick: 1 }),
        },
        yaxis: { tickformat: "~s" },
        width,
        height: 220,
        hovermode: "closest",
        tip: ({ curveNumber, x, y, customdata }) => [
          sessionName(rows[curveNumber]),
          [[`Call ${whole(x)}${customdata ? ", after a compaction" : ""}`, counted(y, "token")]],
        ],
      }),
      lines.some((each) => each.customdata.includes(1)) && note("◆ marks a compaction."),
      ranking(rows.map(entry)),
    ],
    rows,
    columns: [
      ["Session", sessionName],
      ["Largest context", (row) => whole(row.context_tokens)],
      ["At call", (row) => row.peak_call && whole(row.peak_call)],
    ],
    commands,
  };
}
