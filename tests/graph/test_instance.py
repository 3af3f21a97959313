import logging
import multiprocessing
import os
import queue
import signal
from unittest import mock

import dagster as dg
import pytest
import sqlalchemy as db
from dagster._daemon.monitoring.run_monitoring import monitor_started_run

from eventcast.dagster_project.instance import configure, open_instance
from eventcast.errors import EventcastError
from tests.postgres import PASSWORD, postgres_server

pytestmark = pytest.mark.filterwarnings("ignore::dagster.BetaWarning")

DAYS = dg.DailyPartitionsDefinition("2013-01-01", "2013-01-09")
KEYS = DAYS.get_partition_keys()
DAILY = {"partitions_def": DAYS, "backfill_policy": dg.BackfillPolicy.single_run()}
FORK = multiprocessing.get_context("fork")


@dg.asset(code_version="1")
def encoder() -> None: ...


@dg.asset(code_version="1", check_specs=[dg.AssetCheckSpec("filled", asset="events")], **DAILY)
def events(context) -> dg.MaterializeResult:
    return dg.MaterializeResult(
        metadata={"sessions": len(context.partition_keys)},
        data_version=dg.DataVersion(context.partition_keys[0]),
        check_results=[dg.AssetCheckResult(passed=True)],
    )


@dg.asset(code_version="1", deps=[encoder, events], **DAILY)
def vectors(context) -> None:
    if KEYS[5] in context.partition_keys:
        raise RuntimeError("a bad day")


def backfill(instance, first, last):
    tags = {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}
    return dg.materialize([encoder, events, vectors], instance=instance, tags=tags, raise_on_error=False)


def history_in(instance):
    """What two overlapping backfills leave to read, without the ids and times that differ by nature."""
    runs = [backfill(instance, KEYS[0], KEYS[3]).run_id, backfill(instance, KEYS[3], KEYS[5]).run_id]
    found = {"runs": [instance.get_run_by_id(run).status for run in runs]}
    found["logs"] = [
        sorted(
            (entry.dagster_event_type.value, entry.step_key or "", entry.dagster_event.partition or "")
            for entry in instance.all_logs(run)
            if entry.is_dagster_event
        )
        for run in runs
    ]
    for key in (events.key, vectors.key):
        records = instance.fetch_materializations(key, limit=100).records
        entry = instance.get_asset_records([key])[0].asset_entry
        found[key] = {
            "records": [
                (runs.index(each.run_id), each.partition_key, each.asset_materialization.metadata) for each in records
            ],
            "latest": (entry.last_materialization_record == records[0], runs.index(entry.last_run_id)),
            "status": instance.get_status_by_partition(key, KEYS, DAYS),
            "versions": instance.event_log_storage.get_latest_tags_by_partition(
                key, dg.DagsterEventType.ASSET_MATERIALIZATION, ["dagster/data_version"]
            ),
        }
    checks = instance.event_log_storage.get_asset_check_execution_history(next(iter(events.check_keys)), 9)
    return found | {"checks": [(runs.index(check.run_id), check.status) for check in checks]}


@pytest.fixture(autouse=True)
def _own_environment():
    with mock.patch.dict(os.environ):
        yield


@pytest.fixture(scope="module")
def stock_history(tmp_path_factory):
    home = str(tmp_path_factory.mktemp("stock"))
    with (
        mock.patch.dict(os.environ, DAGSTER_EVENT_BATCH_SIZE="0"),
        dg.DagsterInstance.local_temp(home, {"telemetry": {"enabled": False}}) as instance,
    ):
        return history_in(instance)


@pytest.fixture(scope="module")
def server():
    with postgres_server() as url:
        yield url


@pytest.fixture
def postgres(server):
    engine = db.create_engine(server.replace("://", "+psycopg2://"), poolclass=db.NullPool)
    with engine.begin() as connection:
        connection.exec_driver_sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return server


@pytest.fixture(params=["sqlite", "postgres"])
def storage(request):
    return request.getfixturevalue("postgres") if request.param == "postgres" else None


def in_a_process(work):
    process = FORK.Process(target=work)
    process.start()
    return process


def exit_code(process):
    process.join(60)
    return process.exitcode


def test_records_read_back_as_from_a_stock_instance(tmp_path, storage, stock_history, capsys):
    with open_instance(tmp_path, storage) as instance:
        history = history_in(instance)
    assert history == stock_history
    assert "Falling back" not in capsys.readouterr().err  # Dagster hides a failed batch by storing it singly
    statuses = [status and status.value for status in history[vectors.key]["status"].values()]
    assert statuses == ["MATERIALIZED"] * 3 + ["FAILED"] * 3 + [None] * 2


def test_more_partitions_take_no_more_transactions(tmp_path):
    def commits(instance, last):
        db.event.listen(db.Engine, "commit", listener := mock.Mock())
        backfill(instance, KEYS[0], last)
        db.event.remove(db.Engine, "commit", listener)
        return listener.call_count

    with open_instance(tmp_path, None) as instance:
        backfill(instance, KEYS[0], KEYS[0])
        assert commits(instance, KEYS[4]) == commits(instance, KEYS[1]) > 0


def test_dagster_finds_the_same_instance_through_its_home(tmp_path):
    with open_instance(tmp_path, None) as instance:
        run = backfill(instance, KEYS[0], KEYS[1]).run_id
    os.environ["DAGSTER_HOME"] = str(tmp_path)
    with dg.DagsterInstance.get() as instance:
        assert instance.get_run_by_id(run).is_success
        assert instance.get_materialized_partitions(vectors.key) == set(KEYS[:2])
        assert not instance.telemetry_enabled
        assert instance.get_concurrency_config().run_queue_config.max_concurrent_runs == 1


def test_the_file_is_rewritten_only_when_it_changes(tmp_path):
    configure(tmp_path / "here", None)
    written = (tmp_path / "here/dagster.yaml").stat()
    configure(tmp_path / "here", None)
    assert (tmp_path / "here/dagster.yaml").stat().st_mtime_ns == written.st_mtime_ns

    configure((tmp_path / "here").rename(tmp_path / "moved"), None)
    assert str(tmp_path / "moved") in (tmp_path / "moved/dagster.yaml").read_text()


def test_a_watcher_sees_events_from_another_connection(tmp_path):
    seen = queue.Queue()
    with open_instance(tmp_path, None) as ui, open_instance(tmp_path, None) as worker:
        ui.watch_event_logs("a-run", None, lambda event, cursor: seen.put(event.message))
        worker.report_engine_event("halfway", job_name="study", run_id="a-run")
        assert seen.get(timeout=30) == "halfway"


def test_processes_can_create_and_fill_one_instance_at_once(tmp_path, storage):
    def fill(key):
        return in_a_process(lambda: backfill(open_instance(tmp_path, storage), key, key))

    assert [exit_code(process) for process in [fill(key) for key in KEYS[:3]]] == [0, 0, 0]
    with open_instance(tmp_path, storage) as instance:
        assert instance.get_materialized_partitions(vectors.key) == set(KEYS[:3])


@pytest.mark.parametrize("table", ["runs", "asset_keys"])
def test_a_kill_during_creation_leaves_no_half_made_instance(tmp_path, storage, stock_history, table):
    def die_after_making_the_table():
        @db.event.listens_for(db.Engine, "after_cursor_execute")
        def _(connection, cursor, statement, *rest):
            if f"CREATE TABLE {table} " in statement:
                os.kill(os.getpid(), signal.SIGKILL)

        open_instance(tmp_path, storage)

    assert exit_code(in_a_process(die_after_making_the_table)) == -signal.SIGKILL
    with open_instance(tmp_path, storage) as instance:
        assert history_in(instance) == stock_history


def test_monitoring_fails_a_run_only_once_its_process_is_dead(tmp_path):
    started = FORK.Event()

    @dg.asset
    def endless() -> None:
        started.set()
        signal.pause()

    def monitored_status(instance):
        monitor_started_run(instance, None, instance.get_run_records()[0], logging.getLogger())
        return instance.get_runs()[0].status

    worker = in_a_process(lambda: dg.materialize([endless], instance=open_instance(tmp_path, None)))
    assert started.wait(60)
    with open_instance(tmp_path, None) as instance:
        try:
            assert monitored_status(instance) == dg.DagsterRunStatus.STARTED
        finally:
            worker.kill()
            worker.join()
        assert monitored_status(instance) == dg.DagsterRunStatus.FAILURE


def test_a_postgres_password_reaches_no_file(tmp_path, postgres):
    with open_instance(tmp_path, postgres) as instance:
        assert backfill(instance, KEYS[0], KEYS[1]).success
        assert PASSWORD not in instance.info_str()
    assert not list(tmp_path.rglob("*.db"))
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and PASSWORD in path.read_text()]


def test_a_wrong_postgres_setting_is_one_line_without_the_password(tmp_path, postgres):
    with pytest.raises(EventcastError, match=r"^postgres: .*authentication failed.*URL\.$") as refusal:
        configure(tmp_path, postgres.replace(PASSWORD, "mistyped"))
    assert "mistyped" not in str(refusal.value)
    with pytest.raises(EventcastError, match="give a URL"):
        configure(tmp_path, "localhost")
