export const BASE_SCHEMA = `
create type plan as enum ('free', 'team', 'legacy');
create table users (
  id integer primary key,
  email varchar(100) not null,
  name text,
  bio text,
  plan plan,
  balance numeric(10, 2),
  visits bigint,
  seen_at timestamp
);
create index users_email on users (email);
create table orders (id bigint generated always as identity primary key, user_id integer, total integer, note text);
create table coupons (code text);
insert into users (id, email, name) values (1, 'a@example.com', 'A');
`;

export interface Case {
  name: string;
  /** Each is one migration, and so one transaction. */
  migrations: string[];
  outcome: 'PASS' | 'UNSURE' | 'FAIL';
  /** Every finding, as its kind and table. */
  findings: string[];
  /** Part of the statement that the first finding must name. Default: the whole last migration. */
  blamed?: string;
}

const safe = (name: string, ...migrations: string[]): Case => ({ name, migrations, outcome: 'PASS', findings: [] });
const ending =
  (outcome: Case['outcome']) =>
  (name: string, findings: string, migration: string, blamed?: string): Case => ({
    name,
    migrations: [migration],
    outcome,
    findings: findings.split(', '),
    blamed,
  });
const [breaks, blocks] = [ending('FAIL'), ending('UNSURE')];

/** Model-labelled, from the rules that Squawk and strong_migrations document, and the safe ways that they give. */
export const CASES: Case[] = [
  safe('add a nullable column', 'alter table users add column phone text'),
  safe(
    'add a required column with a constant default',
    "alter table users add column role text not null default 'user'",
  ),
  safe('add a column with a stable default', 'alter table users add column joined timestamptz not null default now()'),
  safe(
    'add a volatile default after the column',
    'alter table users add token uuid; alter table users alter token set default gen_random_uuid()',
  ),
  safe('index concurrently', 'create index concurrently users_name on users (name)'),
  safe('drop an index concurrently', 'drop index concurrently users_email'),
  safe('reindex concurrently', 'reindex table concurrently users'),
  safe(
    'add a unique constraint from a concurrent index',
    'create unique index concurrently coupons_code on coupons (code)',
    'alter table coupons add constraint coupons_code unique using index coupons_code',
  ),
  safe(
    'validate a foreign key later',
    'alter table orders add constraint orders_user foreign key (user_id) references users not valid',
    'alter table orders validate constraint orders_user',
  ),
  safe(
    'set not null behind a validated check',
    'alter table users add constraint named check (name is not null) not valid',
    'alter table users validate constraint named',
    'alter table users alter name set not null; alter table users drop constraint named',
  ),
  safe('lengthen an indexed varchar', 'alter table users alter email type varchar(200)'),
  safe('turn a varchar into text', 'alter table users alter email type text'),
  safe('raise the precision of a numeric', 'alter table users alter balance type numeric(14, 2)'),
  safe('turn a timestamp into timestamptz in UTC', 'alter table users alter seen_at type timestamptz'),
  safe('add a value to an enum', "alter type plan add value 'pro'"),
  safe(
    'backfill in a transaction of its own',
    'alter table users add slug text',
    'update users set slug = lower(name)',
  ),
  safe(
    'add a table with an index, and a key to an altered table',
    `alter table users add column phone text;
     create table posts (id bigint primary key, user_id integer not null);
     create index posts_user on posts (user_id);
     alter table posts add foreign key (user_id) references users`,
  ),
  safe(
    'reshape a table that the same change adds',
    'create table drafts (id bigint primary key, body text, title text)',
    'alter table drafts drop column body; alter table drafts rename title to heading; alter table drafts add n bigint not null',
  ),
  safe(
    'mention a drop in a comment, a string and a function',
    `/* drop table users; /* nested; */ */ comment on table users is 'drop table users; it''s fine'; -- drop table orders;
     create function wipe() returns void language plpgsql as $body$ begin drop table users; end $body$;
     create function sign_of(n bigint) returns bigint begin atomic select 1; select case when n > 0 then 1 end; end`,
  ),

  breaks('drop a table', 'drop_table coupons', 'drop table coupons'),
  breaks('drop a column', 'drop_column users', 'alter table users drop column bio'),
  breaks(
    'drop a column and add it again',
    'drop_column users',
    'alter table users drop bio; alter table users add bio text',
    'drop bio',
  ),
  breaks(
    'drop a column in dynamic SQL',
    'drop_column users',
    "do $$ begin execute format('alter table %I drop %I', 'users', 'bio'); end $$",
  ),
  breaks('drop a column with its type', 'drop_column users', 'drop type plan cascade'),
  breaks('rename a table', 'rename_table coupons', 'alter table coupons rename to vouchers'),
  breaks(
    'move a table to another schema',
    'rename_table coupons',
    'create schema old; alter table coupons set schema old',
    'set schema',
  ),
  breaks('rename a column', 'rename_column users', 'alter table users rename column name to full_name'),
  breaks('rename a value of an enum', 'narrow_type users', "alter type plan rename value 'legacy' to 'old'"),
  breaks(
    'shorten a varchar',
    'narrow_type users, table_rewrite users',
    'alter table users alter email type varchar(50)',
  ),
  breaks(
    'turn a bigint into an integer',
    'narrow_type users, table_rewrite users',
    'alter table users alter visits type integer',
  ),
  breaks(
    'add a required column',
    'required_column orders, blocking_scan orders',
    'alter table orders add column currency text not null',
  ),
  breaks(
    'add a required column and drop its default',
    'required_column users',
    "alter table users add role text default 'user' not null; alter table users alter role drop default",
    'drop default',
  ),
  breaks(
    'add a required column and give it a default too late',
    'required_column orders, blocking_scan orders',
    "alter table orders add currency text not null; alter table orders alter currency set default 'EUR'",
    'add currency',
  ),
  breaks(
    'alter a column that does not exist',
    'does_not_apply users',
    'alter table users alter nickname drop not null',
  ),
  breaks(
    'misspell a statement',
    'does_not_apply orders',
    'alter table users add phone text; alter tabel orders add x text',
    'tabel',
  ),
  breaks(
    'index concurrently in a transaction',
    'does_not_apply users',
    'alter table users add phone text; create index concurrently users_phone on users (phone)',
    'concurrently',
  ),

  blocks('add an index', 'blocking_index users', 'create index users_name on users (name)'),
  blocks(
    'add a unique constraint',
    'blocking_index coupons',
    'alter table coupons add constraint one_code unique (code)',
  ),
  blocks('add a primary key', 'blocking_index coupons', 'alter table coupons add primary key (code)'),
  blocks('reindex', 'blocking_index users', 'reindex table users'),
  blocks('add a foreign key', 'blocking_scan orders', 'alter table orders add foreign key (user_id) references users'),
  blocks('add a check', 'blocking_scan orders', 'alter table orders add constraint positive check (total > 0)'),
  blocks('set not null', 'blocking_scan users', 'alter table users alter name set not null'),
  blocks(
    'validate in the transaction that adds the constraint',
    'blocking_scan orders',
    'alter table orders add constraint positive check (total > 0) not valid; alter table orders validate constraint positive',
    'validate',
  ),
  blocks(
    'backfill in the transaction that adds the column',
    'blocking_scan users',
    'alter table users add slug text; update users set slug = lower(name)',
    'update users',
  ),
  blocks(
    'add a column with a volatile default',
    'table_rewrite users',
    'alter table users add token uuid default gen_random_uuid()',
  ),
  blocks('add a serial column', 'table_rewrite coupons', 'alter table coupons add id bigserial'),
  blocks(
    'add a stored generated column',
    'table_rewrite orders',
    'alter table orders add tax bigint generated always as (total / 5) stored',
  ),
  blocks('turn an integer into a bigint', 'table_rewrite orders', 'alter table orders alter total type bigint'),
  blocks('vacuum full', 'table_rewrite orders', 'vacuum full orders'),
  blocks('truncate', 'table_emptied coupons', 'truncate coupons'),
];
