import { listOf, type Runtime } from './runtime.js';
import { enumValue } from './structs.js';
import type { Parameter, ParameterNames, ParameterTable, ParameterValues } from './types.js';

export function parameterIndex<Table extends ParameterTable>(table: Table, name: ParameterNames[Table]): number {
  return enumValue(`bw_${table}_parameter`, name);
}

export function readParameters<Table extends ParameterTable>(runtime: Runtime, table: Table): Parameter<Table>[] {
  const index = enumValue('bw_parameter_table', table);
  return listOf(runtime.c.bw_parameter_count(index), (i) =>
    runtime.read('bw_parameter', runtime.c.bw_parameter_at(index, i)) as Parameter<Table>);
}

/** The parameters of one object, by the names in docs/parameters.md. */
export class Parameters<Table extends ParameterTable> {
  constructor(
    readonly table: Table,
    private readonly read: (index: number) => number,
    private readonly write: (index: number, value: number) => void,
  ) {}

  get(name: ParameterNames[Table]): number {
    return this.read(parameterIndex(this.table, name));
  }

  set(name: ParameterNames[Table], value: number | boolean): void {
    this.write(parameterIndex(this.table, name), Number(value));
  }

  /** Sets them in order, and stops at one that is refused. */
  assign(values: ParameterValues<Table>): void {
    for (const [name, value] of Object.entries(values)) this.set(name as ParameterNames[Table], Number(value));
  }
}
