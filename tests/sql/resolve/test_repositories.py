import re

from builders import Log
from rollouts import Rollout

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
    ("/workspace", None, "git.example.org/acme/site"),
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
    home.store()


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


# Each session's folder, its month, the repositories of the pull requests that it linked, and its repository.
HISTORY = [
    ("/w/tool", 1, ["upstream/lib", "ada/tool"], "ada/tool"),
    ("/w/tool", 2, ["upstream/lib"], "ada/tool"),
    ("/w/tool", 3, ["ada/tool"], "ada/tool"),
    ("/w/tool", 4, [], "ada/tool"),
    ("/w/app", 1, [], "ada/app"),
    ("/w/app", 2, ["ada/app"], "ada/app"),
    ("/w/app", 3, [], "ada/app"),
    ("/w/app", 8, [], "acme/app"),
    ("/w/app", 9, ["acme/app"], "acme/app"),
    ("/laptop/tool", 5, [], "/laptop/tool"),
]


def test_a_link_elsewhere_moves_no_session_and_a_rename_gets_its_alias(home):
    logs = [Log(f"s{number}", cwd=cwd, at=f"2026-{month:02}-01") for number, (cwd, month, *_) in enumerate(HISTORY)]
    for log, (*_, linked, _) in zip(logs, HISTORY, strict=True):
        log.respond(f"m-{log.session}")
        for name in linked:
            log.add("pr-link", prNumber=1, prUrl=f"https://github.com/{name}/pull/1", prRepository=name)
    home.store(*logs)
    assert home.column("select repository from sessions order by session_id") == [name for *_, name in HISTORY]

    lines = re.findall(r'".*" = .*', home.run("report", "--by", "repository").out)
    assert lines == ['"acme/app" = ["ada/app"]', '"ada/tool" = ["/laptop/tool"]']
    (home.warehouse.root / "config.toml").write_text("\n".join(["[repositories]", *lines]))
    assert home.rows("select repository, sessions from cost_by_repository order by 1") == [
        ("acme/app", 5),
        ("ada/tool", 5),
    ]
    assert home.rows("from likely_aliases") == []


# Each remote, and the name that it gives. With none, the repository is the session's folder.
REMOTES = {
    "git@github.com:ada/shop.git": "ada/shop",
    "github-work:ada/shop.git": "ada/shop",
    "git@github.com-work:ada/shop": "ada/shop",
    "ssh://git@ssh.github.com:443/ada/shop.git/": "ada/shop",
    "https://github.com/ada/shop.git?token=a@b/c/d": "ada/shop",
    "https://ada:pa/ss@wo?rd/x@github.com/ada/shop#main": "ada/shop",
    "https://git.example/group/team/app.git": "group/team/app",
    "git@git.example:group/team/app.git": "group/team/app",
    "file:///home/ada/clients/acme/app": None,
    "nas:/home/ada/acme/b": None,
    "nas:clients/acme/b": None,
    "ada@nas:~/b": None,
    "ssh://ada@nas/home/ada/r": None,
    "/srv/r.git": None,
    "clients/acme": None,
    "C:/repos/app": None,
    "\\\\nas\\repos\\app": None,
}


def test_a_remote_names_a_repository_only_as_a_forge_does(home):
    for number, remote in enumerate(REMOTES):
        rollout = Rollout(cwd=f"/w/{number:02}", git={"repository_url": remote})
        rollout.ask("Go")
        rollout.write(home.root / ".codex")
    home.run("sync", home.root / ".codex")
    names = home.column("select nullif(repository, project) from sessions order by project")
    assert dict(zip(REMOTES, names, strict=True)) == REMOTES
