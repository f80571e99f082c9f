from builders import Log

# Each session's folder, what its log says, and its repository.
PLACES = [
    ("/w/shop", None, "acme/shop"),
    ("/w/shop/.claude/worktrees/fix/src", "https://github.com/acme/shop", "acme/shop"),
    ("/w/shop/docs", None, "acme/shop"),
    ("/w/shopfront", None, "/w/shopfront"),
    ("/clone/of-it", "https://github.com/acme/shop", "acme/shop"),
    ("/other/shop", None, "/other/shop"),
    ("/tmp/tree", "/w/blog", "/w/blog"),
    ("/tmp/tree", None, "/w/blog"),
    ("/w/blog.worktrees/draft", None, "/w/blog"),
    ("/w", "/w/blog", "/w"),
    ("/home/ada/.claude/worktrees/a", None, "/home/ada/.claude/worktrees/a"),
    ("/home/ada/notes", None, "/home/ada/notes"),
    ("/workspace", "https://github.com/acme/site", "github.com/acme/site"),
    ("/workspace", "https://git.example.org/acme/site", "git.example.org/acme/site"),
    ("/workspace", None, "/workspace"),
    ("C:\\work\\app", None, "C:\\work\\app"),
    ("c:\\work\\app", None, "C:\\work\\app"),
    ("c:\\work\\app\\.claude\\worktrees\\x", None, "C:\\work\\app"),
]


def load(home):
    for number, (cwd, fact, _) in enumerate(PLACES):
        log = Log(f"s{number:02}", cwd=cwd)
        log.respond(f"m{number}")
        log.add("system", subtype="compact_boundary")
        if fact and fact.startswith("https"):
            log.add("pr-link", prNumber=1, prUrl=f"{fact}/pull/1", prRepository=fact.split("/", 3)[3])
        elif fact:
            log.add("worktree-state", worktreeSession={"originalCwd": fact})
        log.cwd = "/any"
        home.write(log)
    home.sync()


def sessions(home, view, *flags):
    printed = home.run("sql", f"select session_id from {view} order by 1", "--format", "csv", *flags)
    return [int(name[1:]) for name in printed.out.split()[1:]], " ".join(printed.err.split())


def test_folders_of_one_repository_add_up_and_namesakes_stay_apart(home):
    load(home)
    assert home.column("select repository from usage order by session_id") == [name for *_, name in PLACES]
    assert home.rows("select repository, projects, calls from cost_by_repository limit 1") == [("acme/shop", 4, 4)]

    assert sessions(home, "compactions", "--repository", "acme/shop") == ([0, 1, 2, 4], "")
    found, warning = sessions(home, "usage", "--repository", "shop")
    assert (found, "takes in /other/shop, acme/shop." in warning) == ([0, 1, 2, 4, 5], True)
    assert "takes in /other/shop, /w/shop." in sessions(home, "usage", "--project", "shop")[1]
    assert sessions(home, "usage", "--project", "app") == ([15, 16], "")
    assert sessions(home, "usage", "--project", "c:/Work/app/") == ([15, 16], "")

    aliases = """[repositories]
        all = ["/w"]
        store = ["acme/shop", "/other/sh*"]
        "it's (mine)" = ['C:/WORK/app', "ada/notes/"]"""
    (home.warehouse.root / "config.toml").write_text(aliases)
    assert home.rows("""select repository, list(session_id[2:]::int order by session_id) from sessions
        where repository not like '%/%' group by all order by 1""") == [
        ("all", [3, 6, 7, 8, 9]),
        ("it's (mine)", [11, 15, 16, 17]),
        ("store", [0, 1, 2, 4, 5]),
    ]

    (home.warehouse.root / "config.toml").write_text('repositories.workspace = ["/w/shopfront"]')
    assert sessions(home, "usage", "--repository", "workspace") == ([3], "")

    home.run("forget", "--project", "C:\\work\\app", "--yes")
    assert home.column("select session_id from sessions where project like '%work_app%'") == ["s17"]
