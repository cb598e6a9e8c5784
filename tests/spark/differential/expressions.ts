// A grammar of Spark expressions, in which «kind» stands for any expression of that kind.
import type { Random } from "../../support/random.ts";
import { PLAIN_COLUMNS } from "./tables.ts";

const lines = (block: string) => block.trim().split(/\s*\n\s*| {2,}/);
const raw = String.raw;

const LEAVES: Record<string, string[]> = {
  int: lines("tiny  qty  qty  tiny  home.floor  0  1  2  -1  3  -3"),
  number: lines(`tiny  qty  big  price  total  fine  ratio  score  price  total  score
    2  10  -7  0.1  2.50  .5  1e2  3000000000  1.5D  2L  3Y  4S  0.1F  1.50BD`),
  exact: lines("tiny  qty  big  price  total  fine  3  0.5"),
  numeric: lines("digits  digits  '2'  '10'  NULL"),
  text: lines(raw`name  name  name  name  digits  home.zip  'a'  ''  "ab"  'b'  'chef\'s'
    'a\\b'  '\u00e9'  '\ta'  r'a\b'  '\{x\}'  '50\%'  '\141'  'chef''s'`),
  date: lines("day  day  DATE '2024-02-29'"),
  moment: lines("day  moment  clock  moment  TIMESTAMP '2024-03-01 10:30:00'"),
  dated: lines("written  '2024-03-01'  '2024-03-01 10:30:00'"),
  table: lines("wild  wild  tame"),
  bool: lines("flag  flag  true  false"),
  compares: lines("=  ==  <>  !=  <  <=  >  >=  <=>  IS DISTINCT FROM  IS NOT DISTINCT FROM"),
  unit: lines("SECOND  MINUTE  HOUR  DAY  WEEK"),
  span: lines(`INTERVAL 2 HOURS  INTERVAL 90 MINUTES  INTERVAL 1 DAY  INTERVAL '3' DAY
    INTERVAL -1 WEEK  INTERVAL '45 seconds'  INTERVAL 1 DAY -2 HOURS  INTERVAL 5 MINUTES * tiny`),
  longUnit: lines("MONTH  QUARTER  YEAR"),
  part: lines("YEAR  QUARTER  MONTH  WEEK  DAY  DOW  DOY  HOUR  MINUTE"),
  zone: lines("'UTC'  'Europe/Berlin'  'America/New_York'  'Asia/Kolkata'"),
  shown: lines(`'yyyy-MM-dd'  'd/M/yy H:m:s'  'yyyyMMdd HHmmss.SSS'  'EEEE, MMMM d'  'E MMM DDD D'
    "h:mm a 'at' hh%"  'EEE ss.SSSSSS'`),
  read: lines(`'yyyy-MM-dd'  'yyyy-M-d'  'dd/MM/yyyy'  'd/M/yyyy'  'yyyyMMdd'  'dd MMM yyyy'
    'yyyy-MM-dd HH:mm:ss'  "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'"  'yyyy'  'MMMM d, yyyy H:mm'`),
  path: lines(`'$.a'  '$.a'  '$.b.c'  '$.b'  "$['a']"  '$.l[1]'  '$.l'  '$[0]'  '$.A'`),
  array: lines("items  items  array(qty, tiny)"),
  words: lines("split(name, '[ -]')  array(name, digits)"),
  map: lines("labels  labels  map('a', qty, 'b', 2)"),
  column: PLAIN_COLUMNS,
  atom: lines("qty  tiny  flag  flag  true  1  2  NULL  digits"),
  operator: lines(`+  -  *  %  div  ||  =  =  <>  <  <=>  AND  OR  AND NOT  = NOT  + -  IS NULL AND
    IS NOT NULL =  IS TRUE OR  IS DISTINCT FROM  LIKE  IN (1, 2) =  IN (true) OR  ::int +
    BETWEEN 1 AND  NOT BETWEEN false AND  BETWEEN flag = true AND`),
  like: lines(raw`'a%'  '%b%'  '_'  'a_c'  'a\_c'  '%\%'  '%\\\\%'  'A%'  '_x'  ''`),
  regex: lines(raw`'^a'  'c$'  '^[A-Z]{3}-\\d{3}$'  '^.+$'  'a.b'  '\\s'  '^\\S+$'  '[\\s,]'
    '\d'  r'\d+'  '^\\w+@\\w+\\.[a-z]{2,}$'  '(?i)^abc$'  '(?s)a.b'  '^(a|ab)$'  'c$|^1'
    '\\{x\\}'  '^[^a-c]*$'  '^\\p{L}+$'  '^.$'  '^(?:a+?b?)+'  '[+-]'  '^[\\w-.]+$'  '\\W'
    r'\ba\b'  r'b\B'  r'\Aab'  r'c\z'  r'c\Z'  r'^[\u00e0-\u00ff]'  r'\P{L}'`),
  match: lines(
    raw`'([a-c])'  '(\\d+)'  '^(.)(.)?'  '([^0-9])'  '(\\s+)'  '(a|ab)(c)?'  '(.)$'  r'\b(a)'  '(^a)'`,
  ),
};

export const FORMS: Record<string, string[]> = {
  int: lines(`length(«text»)  char_length(«text»)  len(«int»)  instr(«text», «text»)  size(items)
    items[0]  items[1]  items[tiny % 2]  int(«number»)  cast(«number» AS int)  cast(«bool» AS int)
    try_cast(«number» AS tinyint)  try_cast(digits AS int)  cast(«numeric» AS smallint)
    year(«moment»)  quarter(«dated»)  month(«moment»)  day(«moment»)  dayofmonth(«date»)
    dayofweek(«moment»)  hour(«moment»)  minute(«dated»)  second(«moment»)
    extract(MONTH FROM «moment»)  datediff(«moment», «dated»)  date_diff(«date», «moment»)
    («int» + «int»)  («int» % «int»)  pmod(«int», «int»)  bit_count(bigint(«int»))
    shiftleft(1L, int(pmod(«int», 60)))  character_length(«text»)
    locate(«text», «text»)  position(«text» IN «text»)  weekday(«moment»)  dayofyear(«dated»)
    weekofyear(«moment»)  extract(«part» FROM «moment»)  date_part('«part»', «moment»)
    datepart('year', «date»)  element_at(«array», -1)  try_element_at(«array», «int»)
    cardinality(«map»)  array_size(«words»)  size(«map»)  array_min(«array»)  array_max(«array»)
    «map»[«text»]  element_at(«map», 'a')  labels.b  named_struct('n', «int»).n  home['floor']  ascii(«text»)
    int(«date» - day)  extract(DAY FROM «moment» - «moment»)`),
  number: lines(`(«number» + «number»)  («number» - «number»)  («number» * «number»)
    («number» / «number»)  («exact» / «exact»)  («exact» * «exact» / «exact»)  («exact» % «exact»)
    («number» % «number»)  («int» div «int»)  (big div «int»)  (- «number»)
    («number» + «number» * «number» - «int»)  («number» + «numeric»)  («numeric» / «number»)
    mod(«number», «number»)  try_divide(«number», «number»)  abs(«number»)  abs(«numeric»)
    ceil(«number»)  ceiling(«numeric»)  floor(«number»)  round(«number»)  round(«number», 2)
    round(score, 2)  round(«exact», 1)  greatest(«number», «number»)
    least(«number», «number», NULL)  coalesce(«number», «number»)  nvl(«number», «numeric»)
    ifnull(«exact», 0)  nullif(«number», «number»)  if(«bool», «number», «number»)
    CASE WHEN «bool» THEN «number» WHEN «bool» THEN «number» END
    CASE «text» WHEN 'a' THEN «number» ELSE «int» END  bigint(«number»)  double(«number»)
    cast(«number» AS decimal(12, 1))  cast(«number» AS decimal)  cast(«number» AS float)
    try_cast(«number» AS decimal(4, 2))  try_cast(digits AS decimal(10, 2))
    try_cast(digits AS double)  try_cast(digits AS float)  «exact»::long  double(«numeric»)
    timestampdiff(«unit», «moment», «moment»)  datediff(«unit», «dated», «moment»)
    timestampdiff(«longUnit», «moment», «moment»)  months_between(«moment», «moment»)
    unix_timestamp(«moment»)  unix_timestamp('1969-12-31 23:59:59')  to_unix_timestamp(«moment», «read»)
    unix_micros(moment)  unix_millis(moment)  unix_seconds(moment)  cast(moment AS bigint)
    double(moment)  cast(«bool» AS decimal(3, 1))  float(«number»)  sign(«number»)  signum(«numeric»)
    negative(«number»)  positive(«numeric»)  sqrt(«number»)  nvl2(«text», «number», «number»)
    nullifzero(«number»)  zeroifnull(«number»)  (NULL + «number»)  («exact» / NULL)
    try_cast(string(«number») AS double)  try_cast(string(«exact») AS decimal(38, 18))
    try_cast(string(ratio) AS decimal(38, 30))  try_cast(string(score) AS decimal(38, 18))
    if(typeof(«number») LIKE '%int', «number», «number»)`),
  text: lines(`lower(«text»)  upper(«text»)  trim(«text»)  ltrim(«text»)  rtrim(«text»)
    substring(«text», «int», «int»)  substr(«text», «int»)  left(«text», 2)  right(«text», 1)
    right(«text», 0)  concat(«text», «text»)  concat(«text», «exact», «moment»)  («text» || «int»)
    concat_ws('-', «text», «text», NULL)  concat_ws(«text», «int», «bool»)
    replace(«text», «text», «text»)  regexp_replace(«text», «match», '#')
    regexp_extract(«text», «match»)  regexp_extract(«text», «match», 0)  string(«exact»)
    cast(«moment» AS string)  string(«exact» / «exact»)  coalesce(«text», «text»)
    nullif(«text», «text»)  greatest(«text», «text»)  lcase(«text»)  ucase(«text»)
    trim(BOTH 'a ' FROM «text»)  trim(LEADING «text» FROM «text»)  rtrim('c', «text»)
    lpad(«text», tiny, «text»)  rpad(«text», 3)  lpad(«int», 4, '0')  left(«text», «int»)
    right(«text», «int»)  substring(«text» FROM 2 FOR «int»)  repeat(«text», tiny)
    replace(«text», 'a')  split_part(«text», «text», «int»)  chr(«int»)  char(big)  md5(name)  sha(«text»)  sha1(digits)
    translate(«text», «text», 'xy')
    regexp_replace(«text», «match», r'<$1\\$>')  string(score)  string(ratio)  string(«bool»)
    string(«array»)  string(home)  string(«map»)  typeof(«number»)  array_join(«words», '-')
    date_format(«moment», «shown»)  date_format(«dated», «shown»)  from_unixtime(qty)
    from_unixtime(«int», «shown»)  get_json_object(document, «path»)  split(«text», ' ')[0]`),
  date: lines(`date(«moment»)  to_date(«dated»)  try_cast(written AS date)  last_day(«moment»)
    date_add(«moment», «int»)  dateadd(«dated», «int»)  date_sub(«date», «int»)  («date» + «int»)
    («date» - 1)  add_months(«moment», «int»)  («date» + INTERVAL 1 MONTH)  to_date(date_format(«moment», 'd/M/yyyy'), 'd/M/yyyy')
    try_to_date(written, «read»)  try_to_date(written)  trunc(«moment», 'MM')  trunc(«dated», 'week')
    make_date(2024, abs(tiny % 12) + 1, 29)  try_cast(string(«moment») AS date)`),
  moment: lines(`timestamp(«moment»)  to_timestamp(«dated»)  try_cast(written AS timestamp)
    cast(«moment» AS timestamp_ntz)  try_cast(written AS timestamp_ntz)  («moment» + «span»)
    («moment» - «span»)  («span» + «moment»)  («moment» - INTERVAL 1 YEAR)
    date_trunc('month', «moment»)  date_trunc('WEEK', «dated»)  date_trunc('hour', «moment»)
    date_trunc('quarter', «moment»)  timestampadd(«unit», «int», «moment»)
    dateadd(MONTH, «int», «moment»)  date_add(«unit», «int», «dated»)
    coalesce(«moment», «moment»)  least(«moment», «moment»)  to_timestamp('01 Mar 2024', 'dd MMM yyyy')
    try_to_timestamp(written, «read»)  try_to_timestamp(written)  timestamp(«int»)
    from_utc_timestamp(«moment», «zone»)  to_utc_timestamp(«moment», «zone»)
    timestamp_seconds(«int»)  timestamp_millis(qty)  timestamp_micros(qty)
    to_timestamp_ntz(«moment»)  to_timestamp_ntz(«dated»)  to_timestamp_ltz(«dated»)
    try_cast(string(«moment») AS timestamp)  («moment» + INTERVAL 1 YEAR 2 MONTHS)`),
  array: lines(`array(«int», «int»)  array_distinct(«array»)  sort_array(«array»)  map_values(«map»)
    transform(«array», x -> x + «int»)  filter(«array», x -> x > «int»)  coalesce(«array», array())
    sequence(int(tiny), «int» % 9)  sequence(1, qty % 9, 2)`),
  words: lines(`split(«text», «match»)  split(«text», '\\\\|')  map_keys(«map»)`),
  bool: lines(`(«number» «compares» «number»)  («exact» «compares» «exact»)
    («number» «compares» «numeric»)  («text» «compares» «text»)  («moment» «compares» «moment»)
    («moment» «compares» «dated»)  («bool» «compares» «bool»)  (flag = 'true')  (string(«moment») «compares» '2024-03-01') 
    (try_cast(«exact» AS tinyint) > 5)  (cast(«exact» AS smallint) <> 0)  (date(«moment») = '2024-03-01')
    («moment» - «moment» «compares» «span»)  («moment» < current_timestamp() - «span»)
    («moment» <= current_date())  («date» > now())  («moment» < current_date)
    («bool» AND «bool»)  («bool» OR «bool» AND NOT «bool»)  (qty = 0 OR «number» / qty > 1)
    («number» IS NULL)  («text» IS NOT NULL)  («bool» IS TRUE)  («bool» IS NOT FALSE)
    («number» BETWEEN «number» AND «number»)  («moment» NOT BETWEEN «dated» AND «moment»)
    («number» IN («number», «number», 1))  («text» NOT IN ('a', «text»))  («int» NOT IN (1, NULL))
    (digits IN (1, 7))  («date» IN ('2024-02-29', '2024-03-01'))  («text» LIKE «like»)
    («text» NOT ILIKE «like»)  («text» LIKE 'a!_%' ESCAPE '!')  (name LIKE concat(digits, '%'))
    (name RLIKE «regex»)  (name NOT RLIKE «regex»)  («text» REGEXP «regex»)  («exact» RLIKE «regex»)
    regexp_like(name, «regex»)  isnull(«number»)  isnotnull(home)  isnan(«number»)
    contains(«text», «text»)  startswith(«text», «text»)  endswith(«text», «text»)
    array_contains(items, «int»)  cast(«number» AS boolean)  try_cast(digits AS boolean)
    boolean(«int»)  equal_null(«text», «text»)  («moment» > curdate())  (NOT («bool» OR «bool»))
    coalesce(«bool» AND «bool», false)  («bool» IS UNKNOWN)  («array» = «array»)  (home <=> home)
    ((qty, name) IN ((1, 'a'), (2, 'ab')))  («text» LIKE ANY («like», «like»))
    («text» NOT LIKE ALL («like», «like»))  («text» NOT LIKE ANY («like», «like»))
    map_contains_key(«map», «text»)  exists(«array», x -> x > «int»)  forall(«array», x -> x < «int»)
    exists(items, x -> exists(items, y -> x > y))  (typeof(«number») RLIKE '^decimal|,3[0-9]')
    (typeof(«number») IN ('float', 'double') AND «bool»)  startswith(typeof(«moment»), 'time')
    (digits RLIKE '^[0-9]{1,5}$' AND int(digits) > «int»)  (to_json(struct(name, «int»)) IS NULL)`),
  // Not for use inside others, since their last digits may differ.
  inexact: lines(`exp(«number»)  pow(«number», «number»)  power(«int», 2)  ln(«number»)
    log(«numeric»)  log(«number», «number»)  log10(«number»)  log2(«number»)`),
  // Without brackets, so that only precedence decides. Most make no sense.
  chain: lines(`«atom» «operator» «atom» «operator» «atom»
    NOT «atom» «operator» «atom» «operator» «atom» «operator» «atom»`),
};

/** Aggregates, each to be taken over a whole table. */
export const SUMMARIES = lines(`count(*)  count(«number»)  count(DISTINCT «number»)
  count(DISTINCT name, qty)  count_if(«bool»)  sum(«number»)  sum(«exact»)  sum(«numeric»)
  sum(DISTINCT «exact»)  sum(«exact») FILTER (WHERE «bool»)  avg(«number»)  avg(price)  avg(fine)
  avg(qty)  sum(total) / sum(price)  sum(price) / count(*)  min(«number»)  max(«text»)
  max(«moment»)  min(«bool»)  bool_and(«bool»)  bit_or(«int»)
  bool_or(«bool»)  every(«bool»)  any(«bool»)
  some(flag)  mean(«int»)  stddev(«number»)  std(qty)  stddev_samp(DISTINCT qty)  stddev_pop(«exact»)
  variance(«number»)  var_samp(ratio)  var_pop(«numeric»)  median(«number»)  percentile(«number», 0.9)
  percentile_cont(0.25) WITHIN GROUP (ORDER BY «exact»)  min_by(name, id)  max_by(qty, id)
  sort_array(collect_list(qty))  sort_array(collect_set(name))  size(array_agg(DISTINCT tiny))
  count(to_json(struct(*)))  typeof(max(«number»))  count(DISTINCT items)`);

/** Fills each gap of `form`, with forms up to `depth` deep, each gap nesting by that `chance`. */
export function fill(form: string, random: Random, depth = 1, chance = 1 / 3): string {
  return form.replace(/«(\w+)»/g, (_, kind) => {
    const isNested = depth > 0 && kind in FORMS && random.next() < chance;
    return fill(random.pick((isNested ? FORMS : LEAVES)[kind]), random, depth - 1, chance);
  });
}
