"""The tables of a workspace's local state, as the steps that led to them."""

MIGRATIONS: tuple[str, ...] = (
    """
    CREATE TABLE history (
        position INTEGER PRIMARY KEY AUTOINCREMENT,
        history_id TEXT NOT NULL UNIQUE,
        time TEXT NOT NULL,
        kind TEXT NOT NULL,
        name TEXT NOT NULL,
        method TEXT NOT NULL,
        url TEXT NOT NULL,
        status INTEGER,
        outcome TEXT NOT NULL,
        duration_ms REAL NOT NULL,
        body_bytes INTEGER NOT NULL,
        environment TEXT,
        caller TEXT NOT NULL,
        run_id TEXT,
        request_id TEXT,
        exchange TEXT NOT NULL
    );
    CREATE INDEX history_by_request ON history (request_id);
    CREATE TABLE runs (run_id TEXT PRIMARY KEY, time TEXT NOT NULL, run TEXT NOT NULL);
    CREATE TABLE run_results (
        run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
        outcome TEXT NOT NULL,
        result TEXT NOT NULL
    );
    CREATE INDEX run_results_by_run ON run_results (run_id);
    CREATE TABLE remembered (
        shelf TEXT NOT NULL,
        environment_id TEXT NOT NULL,
        name TEXT NOT NULL,
        content TEXT NOT NULL,
        PRIMARY KEY (shelf, environment_id, name)
    );
    CREATE TABLE audit (
        time TEXT NOT NULL,
        caller TEXT NOT NULL,
        operation TEXT NOT NULL,
        outcome TEXT NOT NULL,
        duration_ms REAL NOT NULL
    );
    """,
    "ALTER TABLE runs ADD COLUMN origin TEXT NOT NULL DEFAULT '{}'",
    """
    ALTER TABLE audit ADD COLUMN subject TEXT NOT NULL DEFAULT '';
    ALTER TABLE audit ADD COLUMN decisions TEXT NOT NULL DEFAULT '';
    ALTER TABLE audit ADD COLUMN ref TEXT;
    ALTER TABLE audit ADD COLUMN is_agent AS (caller LIKE 'agent%');
    CREATE INDEX audit_of_agents ON audit (is_agent) WHERE is_agent = 1;
    """,
    """
    CREATE TABLE measurements (
        position INTEGER PRIMARY KEY REFERENCES history ON DELETE CASCADE,
        request_id TEXT,
        kind TEXT NOT NULL,
        environment TEXT,
        status INTEGER,
        day TEXT NOT NULL,
        has_failed INTEGER NOT NULL,
        response_ms REAL,
        dns_ms REAL, connect_ms REAL, tls_ms REAL, send_ms REAL, wait_ms REAL, download_ms REAL,
        error TEXT,
        hint TEXT,
        failed_check TEXT
    );
    INSERT INTO measurements SELECT
        position, request_id, kind, environment, status, date(time, 'localtime'),
        outcome IN ('failed', 'error') OR ifnull(status, 0) >= 400 AND NOT EXISTS (
            SELECT 1 FROM json_each(exchange, '$.checks') WHERE json_extract(value, '$.passed')
        ),
        iif(status, duration_ms, NULL),
        json_extract(exchange, '$.timing.dnsMs'), json_extract(exchange, '$.timing.connectMs'),
        json_extract(exchange, '$.timing.tlsMs'), json_extract(exchange, '$.timing.sendMs'),
        json_extract(exchange, '$.timing.waitMs'), json_extract(exchange, '$.timing.downloadMs'),
        ifnull(
            json_extract(exchange, '$.error.message'), json_extract(exchange, '$.scriptErrors[0].message')
        ),
        ifnull(json_extract(exchange, '$.error.hint'), json_extract(exchange, '$.scriptErrors[0].hint')),
        iif(outcome IN ('failed', 'error'), (
            SELECT json_extract(value, '$.name') FROM json_each(exchange, '$.checks')
            WHERE json_extract(value, '$.status') IN ('failed', 'error')
        ), NULL)
    FROM history
    WHERE outcome != 'skipped' AND ifnull(json_extract(exchange, '$.error.code'), '') NOT IN (
        'path_refused', 'private_network_blocked', 'production_refused', 'production_write_refused',
        'secret_origin_refused'
    );
    CREATE INDEX measurements_by_request ON measurements (request_id, position, has_failed, day, response_ms);
    CREATE INDEX measurements_by_kind ON measurements (day, kind);
    CREATE INDEX measurements_by_speed ON measurements (day, response_ms);
    CREATE INDEX measurements_of_failures ON measurements (position, day) WHERE has_failed;
    CREATE TRIGGER measurements_follow_request AFTER UPDATE OF request_id ON history BEGIN
        UPDATE measurements SET request_id = new.request_id WHERE position = new.position;
    END;

    CREATE TABLE certificates (
        origin TEXT PRIMARY KEY NOT NULL,
        time TEXT NOT NULL,
        certificate TEXT NOT NULL,
        distrust TEXT,
        history_id TEXT REFERENCES history (history_id) ON DELETE SET NULL
    );
    CREATE INDEX certificates_by_send ON certificates (history_id);
    INSERT OR IGNORE INTO certificates SELECT
        origin_after(
            ifnull(json_extract(exchange, '$.redirects[#-1].url'), url),
            ifnull(json_extract(exchange, '$.redirects[#-1].location'), '')
        ),
        time, json_extract(exchange, '$.certificate'), NULL, history_id
    FROM history WHERE json_extract(exchange, '$.certificate') IS NOT NULL ORDER BY position DESC;
    """,
    """
    ALTER TABLE run_results ADD COLUMN path TEXT;
    ALTER TABLE run_results ADD COLUMN step TEXT;
    ALTER TABLE run_results ADD COLUMN iteration INTEGER;
    CREATE TABLE flow_passes (
        run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
        path TEXT NOT NULL,
        iteration INTEGER NOT NULL,
        status TEXT NOT NULL,
        record TEXT NOT NULL
    );
    CREATE INDEX flow_passes_by_run ON flow_passes (run_id, iteration);
    CREATE INDEX flow_passes_by_file ON flow_passes (path);
    CREATE INDEX run_results_by_pass ON run_results (path, run_id, iteration) WHERE path IS NOT NULL;
    """,
    """
    CREATE TABLE monitor_slots (path TEXT NOT NULL, slot INTEGER NOT NULL, PRIMARY KEY (path, slot));
    CREATE TABLE monitor_results (
        path TEXT NOT NULL,
        time TEXT NOT NULL,
        day TEXT NOT NULL,
        status TEXT NOT NULL,
        p95_ms REAL,
        result TEXT NOT NULL
    );
    CREATE INDEX monitor_results_by_file ON monitor_results (path);
    CREATE INDEX monitor_results_by_day ON monitor_results (path, day, status, p95_ms);
    """,
    """
    CREATE TABLE flow_counts (
        run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
        path TEXT NOT NULL,
        status TEXT NOT NULL,
        passes INTEGER NOT NULL,
        PRIMARY KEY (run_id, path, status)
    );
    INSERT INTO flow_counts
        SELECT run_id, path, status, count(*) FROM flow_passes GROUP BY 1, 2, 3 ORDER BY min(rowid);
    CREATE TRIGGER count_pass AFTER INSERT ON flow_passes BEGIN
        INSERT INTO flow_counts VALUES (new.run_id, new.path, new.status, 1)
        ON CONFLICT (run_id, path, status) DO UPDATE SET passes = passes + 1;
    END;
    CREATE TRIGGER follow_pass AFTER UPDATE OF path ON flow_passes BEGIN
        UPDATE OR IGNORE flow_counts SET path = new.path WHERE run_id = old.run_id AND path = old.path;
    END;
    CREATE INDEX flow_counts_by_file ON flow_counts (path);
    CREATE INDEX flow_passes_by_pass ON flow_passes (run_id, path, iteration, status);
    CREATE INDEX troubled_steps ON run_results (path, run_id, step, iteration, outcome)
        WHERE step != '' AND (outcome IN ('failed', 'error') OR json_extract(result, '$.step.attempts') > 1);
    """,
    """
    CREATE TABLE load_tests (
        run_id TEXT NOT NULL UNIQUE REFERENCES runs ON DELETE CASCADE,
        subject TEXT NOT NULL,
        conditions TEXT NOT NULL,
        figures TEXT NOT NULL
    );
    CREATE INDEX load_tests_by_subject ON load_tests (subject, conditions);
    """,
    """
    CREATE TABLE courses (
        position INTEGER PRIMARY KEY REFERENCES history ON DELETE CASCADE,
        trace_key TEXT NOT NULL,
        course TEXT NOT NULL
    );
    CREATE INDEX courses_by_trace ON courses (trace_key);
    """,
    """
    CREATE TABLE reviews (
        run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
        result TEXT NOT NULL,
        is_agent INTEGER NOT NULL,
        review TEXT NOT NULL,
        PRIMARY KEY (run_id, result, is_agent)
    );
    """,
)
"""Each script takes the schema from the version that is its index to the next. Only ever append."""
