import type { FiltersAndTests } from '../evaluate/compiler.js';
import type { EnvironmentOptions } from '../options.js';
import { byName } from '../python/arguments.js';
import { LIST_FILTERS } from './lists.js';
import { MARKUP_FILTERS } from './markup.js';
import { NUMBER_FILTERS } from './numbers.js';
import { ORDER_FILTERS } from './order.js';
import { ADDRESS_FILTERS } from './salt/addresses.js';
import { DATA_FILTERS } from './salt/data.js';
import { DATE_FILTERS } from './salt/dates.js';
import { DIGEST_FILTERS } from './salt/digests.js';
import { PATTERN_FILTERS, PATTERN_TESTS } from './salt/patterns.js';
import { loadingFilters, SERIALIZING_FILTERS } from './salt/serializers.js';
import { SET_FILTERS } from './salt/sets.js';
import { WORD_FILTERS } from './salt/words.js';
import { selectingFilters } from './selecting.js';
import { existenceTests, TESTS } from './tests.js';
import { TEXT_FILTERS } from './text.js';

export function createFiltersAndTests({
  filters = new Map(),
  tests = new Map(),
  loadYaml,
}: EnvironmentOptions): FiltersAndTests {
  const filtersAndTests = { filter: byName([]), test: byName([]) };
  const ownFilters = [
    ...TEXT_FILTERS,
    ...MARKUP_FILTERS,
    ...NUMBER_FILTERS,
    ...LIST_FILTERS,
    ...ORDER_FILTERS,
    ...selectingFilters(filtersAndTests),
    ...SERIALIZING_FILTERS,
    ...loadingFilters(loadYaml),
    ...PATTERN_FILTERS,
    ...SET_FILTERS,
    ...DATA_FILTERS,
    ...WORD_FILTERS,
    ...DIGEST_FILTERS,
    ...ADDRESS_FILTERS,
    ...DATE_FILTERS,
  ];
  filtersAndTests.filter = new Map([...byName(ownFilters), ...filters]);
  filtersAndTests.test = new Map([
    ...byName([...TESTS, ...PATTERN_TESTS, ...existenceTests(filtersAndTests)]),
    ...tests,
  ]);
  return filtersAndTests;
}
