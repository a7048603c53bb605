-- The queries of sql/demo.sh. Read this from the project's folder, with covary loaded.
.read sql/loans.sql
.print 'Worker threads, for large tables:'
PRAGMA threads = 4;
.print
.mode column
.headers on

.print 'A SYNTHETIC book of 2,000 loans, made by sql/loans.sql:'
SELECT * FROM loans LIMIT 3;

.print
.print 'Do higher incomes borrow more? pearson and spearman, by purpose:'
SELECT purpose, count(*) AS loans,
       round(pearson(income, amount), 3) AS pearson,
       round(spearman(income, amount), 3) AS spearman
FROM loans GROUP BY purpose;

.print
.print 'How well does amount / 36 predict the payment? r2, by grade:'
SELECT grade, round(r2(payment, amount / 36.0), 3) AS r2 FROM loans GROUP BY grade;

.print
.print 'Is default independent of grade, and of age? chi2_independence gives p, by region:'
SELECT region,
       printf('%.2g', chi2_independence(defaulted, grade)) AS p_grade,
       printf('%.2g', chi2_independence(defaulted, age > 45)) AS p_age
FROM loans GROUP BY region;

.print
.print 'Does the amount differ between purposes? anova_f and its report, by region:'
SELECT region,
       round(anova_f(amount, purpose), 1) AS f,
       round(anova_f_json(amount, purpose) ->> 'eta_squared', 3) AS eta_squared
FROM loans GROUP BY region;

.print
.print 'Which of all the columns predict default? screen tests each in one query:'
.parameter set @source loans
.parameter set @target defaulted
.read sql/screen_bars.sql

.print
.print 'A scorecard from two loans in three. More points are safer:'
CREATE TEMP VIEW train AS SELECT * FROM loans WHERE id % 3 > 0;
CREATE TEMP VIEW test AS SELECT * FROM loans WHERE id % 3 = 0;
CREATE TABLE card AS SELECT * FROM fit_scorecard('train', 'defaulted');
SELECT name, label, n, points FROM card WHERE points NOT NULL;

.print
.print 'Its page, with the results on the other loans, is in build/card.html:'
SELECT writefile('build/card.html', html) AS bytes FROM scorecard_html('card', 'train', 'defaulted', 'test');

.print
.print 'To try a file of your own: sql/demo.sh FILE.csv'
