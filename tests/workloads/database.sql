-- SPDX-License-Identifier: GPL-2.0
-- Workload for sqlite3: the parser, B-trees, sorting, joins and text functions.
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer INTEGER, price REAL, note TEXT);
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 36000)
INSERT INTO orders
SELECT n, n * 7919 % 997, n % 113 / 7.0, printf('order %x of %d', n * 31, n % 89) FROM numbers;
CREATE INDEX by_customer ON orders(customer);
CREATE INDEX by_note ON orders(note);
SELECT customer, sum(price), max(note) FROM orders GROUP BY customer ORDER BY 2 DESC LIMIT 3;
SELECT count(*) FROM orders a JOIN orders b USING (customer) WHERE a.price < b.price;
UPDATE orders SET note = upper(note) WHERE note LIKE '%a%';
SELECT max(position) FROM (SELECT rank() OVER (ORDER BY price) AS position FROM orders);
DELETE FROM orders WHERE customer % 3 = 0;
PRAGMA integrity_check;
