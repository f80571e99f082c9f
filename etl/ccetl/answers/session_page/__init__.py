"""One session as a page that works offline and has no script: `ccetl show --format html`."""
