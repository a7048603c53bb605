"""Times every function against its floor, and lists the worst. The library supplies the functions.

A case is named "function shape input interface", and the pattern picks among those, for example
'table .* python', 'spearman (tiny|window) normal' or 'whole normal (node|static)'.
A function that refuses an input is listed with its error. With --baseline, that build's time for
the same query replaces the floor.
"""

from dataclasses import replace
from functools import cache, partial
from itertools import product

from cases import all_cases
from engines import INTERFACES, interface
from harness import best_times, parse_options, print_header, print_row
from inputs import INPUTS, input_file


def main() -> None:
    options = parse_options(__doc__)
    options = replace(options, only=options.only or "python")
    engine = cache(lambda way, kind: interface(way, input_file(options, kind), options))
    baseline = cache(
        lambda way, kind: interface(
            way, input_file(options, kind), replace(options, library=options.baseline)
        )
    )
    floor_time = cache(
        lambda way, kind, sql: best_times([partial(engine(way, kind), sql)], options.repeats + 1)[0]
    )
    results = []
    for kind, way, case in product(INPUTS, INTERFACES, all_cases(options)):
        name = f"{case.name} {kind} {way}"
        if not options.selects(name):
            continue
        ask = engine(way, kind)
        if "rror" in (answer := ask(case.sql)):
            print(f"{name}: {answer[:150]}")
            continue
        job = partial(ask, case.sql)
        if options.baseline:
            ours, floor = best_times([job, partial(baseline(way, kind), case.sql)], options.repeats)
        else:
            columns = ask("SELECT group_concat(name, ', ') FROM pragma_table_info('t')")
            floor = floor_time(way, kind, case.floor_on(columns))
            (ours,) = best_times([job], options.repeats)
        results.append((ours / floor, name, ours))
    print_header("Case", "ms", "× baseline" if options.baseline else "× floor")
    for ratio, name, ours in sorted(results, reverse=True):
        print_row([name, f"{ours * 1000:.2f}", f"{ratio:.2f}"])


if __name__ == "__main__":
    main()
