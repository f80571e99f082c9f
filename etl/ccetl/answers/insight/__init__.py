"""Why a period cost what it did, and what to change. The figures come from views; this picks periods and compares."""
