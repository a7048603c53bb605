-- From a lender's export to an out-of-time test, a view that needs no extension, a quarterly
-- check and a recalibration. The table `data` has the columns of Lending Club's loan files; change the first view to
-- fit yours.

-- Only what was known at application: later columns, such as payments, give the outcome away.
-- A loan that is still running has no outcome. Defaults end early, so recent quarters look worse
-- than they will turn out; if you have the dates, use "bad within 12 months" instead.
CREATE TEMP VIEW applications AS
SELECT id, to_date(issue_d) AS issued,
       CASE WHEN loan_status LIKE '%Charged Off' OR loan_status = 'Default' THEN 1
            WHEN loan_status LIKE '%Fully Paid' THEN 0 END AS bad,
       term, purpose, home_ownership, emp_length, verification_status,
       to_number(loan_amnt) AS amount, to_number(annual_inc) AS income, to_number(dti) AS dti,
       to_number(fico_range_low) AS fico, to_number(inq_last_6mths) AS inquiries,
       to_number(revol_util, '.') AS utilisation
FROM data;

CREATE TABLE development AS SELECT * FROM applications WHERE issued < '2016';
CREATE TABLE later AS
SELECT *, substr(issued, 1, 4) || '-Q' || ((substr(issued, 6, 2) + 2) / 3) AS quarter
FROM applications WHERE issued >= '2016';

CREATE TABLE card AS SELECT * FROM fit_scorecard('development', 'bad')
WHERE ignored = '["id", "issued"]';

-- The out-of-time test.
SELECT n, events, round(auc, 3) AS auc, verdict, note FROM validate_card('card', 'later', 'bad');
SELECT writefile('card.html', html) > 0 AS written
FROM scorecard_html('card', 'development', 'bad', 'later') WHERE group_by = 'quarter';

-- The view. Run scored.sql wherever the table is; covary need not be loaded there.
SELECT writefile('scored.sql', 'CREATE VIEW scored AS ' || sql || ';') > 0 AS written
FROM scorecard_sql('card', 'later');
.read scored.sql

-- The quarterly check.
SELECT group_value AS quarter, n, round(observed_rate, 3) AS observed,
       round(expected_rate, 3) AS expected, round(psi, 3) AS psi, verdict
FROM validate_card('card', 'later', 'bad') WHERE group_by = 'quarter';

-- Which predictors have moved the mean score, in points.
SELECT name, round(sum(score_shift), 1) AS score_shift
FROM characteristic_analysis('card', 'later') GROUP BY name ORDER BY abs(sum(score_shift)) DESC;

-- If the card is miscalibrated but still ranks, its intercept and slope are fitted again.
CREATE TABLE recalibrated AS SELECT * FROM recalibrate_card('card', 'later', 'bad');
SELECT points AS base_points, note FROM recalibrated WHERE name = '(intercept)';
