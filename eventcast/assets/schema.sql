-- One row per headline or tweet as read, before de-duplication. `timed` is false for a bare date.
CREATE TABLE source_texts (
    source VARCHAR, kind VARCHAR, id VARCHAR, text VARCHAR, tickers VARCHAR[],
    known_at TIMESTAMPTZ, timed BOOLEAN, session DATE
);
-- One row per price row as read, before adjustment.
CREATE TABLE source_prices (
    source VARCHAR, file VARCHAR, line BIGINT, session DATE, ticker VARCHAR,
    open DOUBLE, high DOUBLE, low DOUBLE, close DOUBLE, adj_close DOUBLE
);
-- One row per imported file or article folder, with a hash of its content.
CREATE TABLE sources (source VARCHAR, kind VARCHAR, signature VARCHAR, digest VARCHAR, rows BIGINT, rejected BIGINT);
-- One row per source and session that it has text for.
CREATE TABLE source_days (source VARCHAR, kind VARCHAR, session DATE, rows BIGINT, digest HUGEINT);
-- One row per input row not used.
CREATE TABLE rejected_rows (file VARCHAR, line BIGINT, reason VARCHAR, source VARCHAR, kind VARCHAR);

-- One row per trading day, to the end of next year.
CREATE TABLE sessions (session DATE, cutoff TIMESTAMPTZ, open TIMESTAMPTZ, close TIMESTAMPTZ);

-- One row per distinct headline of a session, at its first time.
CREATE TABLE headlines (id BIGINT, text VARCHAR, known_at TIMESTAMPTZ, session DATE, source VARCHAR, timed BOOLEAN);
-- One row per headline and target that sees it.
CREATE TABLE mentions (headline_id BIGINT, session DATE, ticker VARCHAR);
-- One row per tweet and ticker. A retweeted text counts once a session.
CREATE TABLE tweets (id VARCHAR, ticker VARCHAR, text VARCHAR, known_at TIMESTAMPTZ, session DATE, timed BOOLEAN);
-- One row per session and ticker, all four prices adjusted alike.
CREATE TABLE prices (session DATE, ticker VARCHAR, open DOUBLE, high DOUBLE, low DOUBLE, close DOUBLE);
-- One row per session and ticker. Moves from the previous close are null when that session has no price.
CREATE TABLE returns (session DATE, ticker VARCHAR, overnight DOUBLE, open_to_close DOUBLE, close_to_close DOUBLE);

-- One row per extracted event.
CREATE TABLE events (id BIGINT, headline_id BIGINT, session DATE, actor VARCHAR, action VARCHAR, object VARCHAR);
-- One row per event.
CREATE TABLE event_embeddings (event_id BIGINT, session DATE, vector FLOAT[]);
-- One row per session, target and representation (`event`, `word` or `tweet`), pooled over `texts` vectors.
CREATE TABLE daily_tensors (session DATE, ticker VARCHAR, kind VARCHAR, vector FLOAT[], texts INTEGER);

-- One row per fitted thing: word vectors, the encoder, each refit of each model. It serves from `session` on.
CREATE TABLE checkpoints (asset VARCHAR, model VARCHAR, session DATE, fitted_through DATE, file VARCHAR);
-- One row per out-of-sample session, target and model.
CREATE TABLE forecasts (session DATE, ticker VARCHAR, model VARCHAR, p_up DOUBLE, fitted_through DATE);
-- One row per forecast, with what its controls said: the same model on other days' text, and prices alone.
CREATE TABLE controls (session DATE, ticker VARCHAR, model VARCHAR, p_shuffled DOUBLE, p_price_only DOUBLE);
-- One row per dev day, target and model of the first fit. These days come before `test_from`.
CREATE TABLE dev_forecasts (session DATE, ticker VARCHAR, model VARCHAR, p_up DOUBLE);
-- One row per text that moved a forecast of the latest session most. `effect` is p_up less p_up without it.
CREATE TABLE explanations (
    session DATE, ticker VARCHAR, model VARCHAR, text VARCHAR, known_at TIMESTAMPTZ, effect DOUBLE
);
-- One row per model and set of settings that this study has ever scored; never deleted.
CREATE TABLE trials (
    model VARCHAR, trial VARCHAR, settings JSON, first_tried TIMESTAMPTZ, accuracy DOUBLE, mcc DOUBLE, n BIGINT,
    PRIMARY KEY (model, trial)
);

-- One row per simulated trade. `profit` is after `cost`.
CREATE TABLE trades (
    session DATE, ticker VARCHAR, model VARCHAR, side VARCHAR, entry DOUBLE, exit DOUBLE, profit DOUBLE, cost DOUBLE
);
-- One row per model and label. `always_up` to `chance` are the controls' accuracies, and `rival` is the one
-- beaten least surely. `lead` is the accuracy above it, with an interval corrected for `trials`.
CREATE TABLE verdicts (
    model VARCHAR, label VARCHAR, n BIGINT, accuracy DOUBLE, mcc DOUBLE, verdict VARCHAR,
    days BIGINT, accuracy_low DOUBLE, accuracy_high DOUBLE,
    always_up DOUBLE, price_only DOUBLE, shuffled DOUBLE, chance DOUBLE,
    rival VARCHAR, lead DOUBLE, lead_low DOUBLE, lead_high DOUBLE, detectable DOUBLE,
    trials BIGINT, constant BOOLEAN, reads_text BOOLEAN
);
-- One row per fault found in the data's clocks. `severity` is `leak`, `suspect` or `late`.
CREATE TABLE clock_faults (severity VARCHAR, message VARCHAR);
-- One row per forecast made live, between the cutoff and the open; never rewritten.
CREATE TABLE ledger (made_at TIMESTAMPTZ, session DATE, ticker VARCHAR, model VARCHAR, p_up DOUBLE, action VARCHAR);

-- One row per built piece of an asset, with a hash of all that went into it.
CREATE TABLE stamps (asset VARCHAR, model VARCHAR, session DATE, fingerprint VARCHAR);
