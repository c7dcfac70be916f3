"""The `plan` command with targets that are unreachable or already reached."""

UNREACHABLE_TARGETS = ("--types", "1e9", "--coverage", "100%")


def test_plan_json_has_null_estimate_for_unreachable_target(cli_json, book):
    assert [answer["estimate"] for answer in cli_json("plan", book, *UNREACHABLE_TARGETS)["answers"]] == [None, None]


def test_plan_reports_each_unreachable_target(cli, book):
    assert cli("plan", book, *UNREACHABLE_TARGETS).stdout.count("Do not expect") == 2


def test_plan_reports_reached_min_count_target(cli, book):
    assert "already had 100 types seen 5+ times" in cli("plan", book, "--types", 100, "--min-count", 5).stdout
