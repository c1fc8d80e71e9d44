"""The largest searches that finish under the default --max-time. Each takes a minute or more."""

from harness import enumerator, measure, report

from enumerator.limits import MAX_TIME

COMMANDS = [
    "count pd --memory 3 --at T=5,R=3,P=1,S=0,delta=0.9 --jobs 2",
    "count bertrand --actions 7 --at delta=0.95",
    "absorbing public-goods --players 8 --view count --symmetric --at r=3,delta=0.9 --jobs 2",
    "sustain bertrand --actions 5",
]

if __name__ == "__main__":
    for command in COMMANDS:
        seconds, megabytes = measure(enumerator(*command.split()), repeats=1)
        report(f"`{command}`, {megabytes:.0f} MB", seconds, "the default `--max-time`", MAX_TIME, 1)
