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

  command(words, { period = this.period, repository = this.repository } = {}) {
    return ["ccetl", words, period.flags, repository.flags, answers.flags].filter(Boolean).join(" ");
  }

  report(view, choice) {
    return this.command(`report ${view}`, choice);
  }
}

const EVERYTHING = { period: answers.periods[0], repository: answers.repositories[0] };
