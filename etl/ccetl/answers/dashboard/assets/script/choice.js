// The answers that the page holds for one period and one repository.

const answers = JSON.parse(document.getElementById("answers").textContent);

class Choice {
  constructor(periodNumber, repositoryNumber) {
    this.period = answers.periods[periodNumber];
    this.repository = answers.repositories[repositoryNumber];
    this.hasPeriod = periodNumber > 0;
    this.hasRepository = repositoryNumber > 0;
    this.held = { ...answers.whole, ...this.repository.answers, ...this.repository.periods[periodNumber] };
    [this.totals] = this.rows("totals");
  }

  rows(query) {
    const named = (values) => Object.fromEntries(answers.columns[query].map((name, place) => [name, values[place]]));
    return (this.held[query] ?? []).map(named);
  }

  overlaps(firstDay, lastDay = firstDay) {
    return !this.hasPeriod || (lastDay >= this.period.since && firstDay <= this.period.until);
  }

  /** The first and the last day that a time axis shows. */
  get span() {
    return this.hasPeriod ? [this.period.since, this.period.until] : [this.totals.first_day, this.totals.last_day];
  }

  /** In words, the part of some days that the figures cover. Nothing if they cover all. */
  partOf(firstDay, lastDay) {
    const [since, until] = this.hasPeriod ? [this.period.since, this.period.until] : answers.filtered_days;
    const end = until ?? (firstDay <= answers.today ? answers.today : lastDay);
    const [from, to] = [since && since > firstDay ? since : firstDay, end < lastDay ? end : lastDay];
    if (from !== firstDay || to !== lastDay) return `only ${daySpan(from, to)}`;
    return answers.cut_days.some((day) => day >= firstDay && day <= lastDay) ? "not all of its hours" : "";
  }

  command(words, { period = this.period, repository = this.repository } = {}) {
    return ["ccetl", words, period.flags, repository.flags, answers.flags].filter(Boolean).join(" ");
  }

  report(view, choice) {
    return this.command(`report ${view}`, choice);
  }
}

const EVERYTHING = { period: answers.periods[0], repository: answers.repositories[0] };
