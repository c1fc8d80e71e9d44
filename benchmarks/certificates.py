"""Writing and verifying the certificates of memory two. Each must verify within five minutes."""

from tempfile import TemporaryDirectory

from harness import enumerator, measure, report

ALLOWED_SECONDS = 300

for game in ("pd", "sh", "hd"):
    with TemporaryDirectory() as folder:
        writing, _ = measure(enumerator("absorbing", game, "--memory", "2", "--certificate", folder), repeats=1)
        checking, _ = measure(enumerator("verify", folder), repeats=1)
    work = f"`verify`, {game} at memory two (written in {writing:.0f} s)"
    report(work, checking, "five minutes", ALLOWED_SECONDS, 1)
