from sample_logs import write_sample


def contents(folder, **options):
    write_sample(folder, sessions=4, **options)
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.json*")}


def test_the_seed_decides_every_byte(tmp_path):
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c", seed=1)


def test_the_first_session_has_what_the_manual_shows(home):
    write_sample(home.projects.parent, sessions=3)
    home.store()
    assert home.rows(
        "select distinct left(session_id, 8), project, delivery from subagents where session_id like '5a3b%' order by 3"
    ) == [
        ("5a3b1e00", "/work/orchard", delivery)
        for delivery in ("delivered", "misdelivered", "undelivered", "unfinished")
    ]
