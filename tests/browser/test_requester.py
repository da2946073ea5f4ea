"""The rules by which the page sends, aborts and repeats its requests, on jobs that end when the test says so."""

import pytest

SET_UP = """async () => {
  const [{ Requester }, { Refused, Unreachable }, { online }] = await Promise.all(
    ["requester", "client", "connection"].map((name) => import(`./static/api/${name}.js`)));
  const [log, ends] = [[], {}];
  const job = (name) => (signal) => new Promise((resolve, reject) => {
    log.push(name);
    const abort = () => { log.push(`${name} aborted`); reject(signal.reason); };
    signal.addEventListener("abort", abort);
    ends[name] = (error) => { signal.removeEventListener("abort", abort); error ? reject(error) : resolve(); };
  });
  const end = (name, error) => { ends[name](error); return new Promise((resolve) => setTimeout(resolve)); };
  const lose = async (name) => {
    const back = new Promise((resolve) => online.watch(() => online.value && resolve()));
    await Promise.all([end(name, new Unreachable()), back]);
  };
  SCRIPT
  return log;
}"""
CASES = {
    "the newest job aborts the one under way": (
        'const r = new Requester(); r.run(job("a")); r.run(job("b")); await end("b"); log.push(r.busy.value);',
        ["a", "a aborted", "b", False],
    ),
    "in its grace a job finishes, and only the newest follows it": (
        """const r = new Requester({ grace: Infinity }); for (const name of "abc") r.run(job(name));
        await end("a"); log.push(r.busy.value);""",
        ["a", "c", True],
    ),
    "a grace runs out": (
        """const r = new Requester({ grace: 5 }); r.run(job("a"));
        await new Promise((resolve) => r.run(async () => resolve()));""",
        ["a", "a aborted"],
    ),
    "a job that debounces gives way to one that is waiting": (
        """const r = new Requester({ grace: Infinity });
        r.run(async (signal) => { await job("a")(signal); await r.debounce(signal, 0); log.push("a went on"); });
        r.run(job("b")); await end("a"); await end("b");""",
        ["a", "b"],
    ),
    "only the newest job's refusal is shown, until one succeeds": (
        """const r = new Requester({ grace: Infinity }); const note = () => log.push(r.problems.value);
        r.run(job("a")); r.run(job("b")); await end("a", new Refused(["old"])); note();
        await end("b", new Refused(["new"])); note(); r.run(job("c")); await end("c"); note();""",
        ["a", "b", [], ["new"], "c", []],
    ),
    "a request that was answered is not followed again": (
        """const r = new Requester({ grace: Infinity });
        const follow = (name) => r.follow({ name }, (_, signal) => job(name)(signal));
        for (const name of "aba") follow(name); await end("a"); follow("a"); follow("c");""",
        ["a", "c"],
    ),
    "a job that lost the server runs again": ('new Requester().run(job("a")); await lose("a");', ["a", "a"]),
    "but not if retries are off": ('new Requester({ retry: false }).run(job("a")); await lose("a");', ["a"]),
    "nor if it was stopped since": (
        'const r = new Requester(); r.run(job("a"), () => r.stop()); await lose("a");',
        ["a"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_requester(lab, case):
    script, expected = CASES[case]
    lab.page.route("**/blank", lambda route: route.fulfill(content_type="text/html", body=""), times=1)
    lab.page.goto(f"{lab.url}blank")
    assert lab.page.evaluate(SET_UP.replace("SCRIPT", script)) == expected
