// The shapes of plain data that cross into the module. Most come from the C headers.
import type { Enum, Structs } from './generated/abi.js';

/** What a C struct reads as, with its fields in camel case and its enums as text. */
export type Struct<Name extends keyof Structs> = Structs[Name];

/** The same as an argument: any field may be left at its default, and a vector may be an array. */
export type Loose<T> = T extends { x: number }
  ? Readonly<T> | ArrayLike<number>
  : T extends readonly number[]
    ? ArrayLike<number>
    : T extends object
      ? { readonly [Key in keyof T]?: Loose<T[Key]> | undefined }
      : T;

/** A struct's fields as options, less those that hold addresses. */
export type Options<Name extends keyof Structs, Hidden extends string = never> = Loose<
  Omit<Structs[Name], Hidden>
>;

export type Vec2 = Loose<Struct<'bw_vec2'>>;
export type Vec3 = Loose<Struct<'bw_vec3'>>;
export type Quat = Loose<Struct<'bw_quat'>>;

/** A position, a rotation and an even scale. What is left out is the identity's. */
export type Placement = Options<'bw_placement'>;

export type Bytes = ArrayBuffer | ArrayBufferView;
export type Status = Enum<'bw_status'>;

/** The names in each table of docs/parameters.md. */
export interface ParameterNames {
  world: Enum<'bw_world_parameter'>;
  cloth: Enum<'bw_cloth_parameter'>;
  trial: Enum<'bw_trial_parameter'>;
  character: Enum<'bw_character_parameter'>;
  wind: Enum<'bw_wind_parameter'>;
  liquid: Enum<'bw_liquid_parameter'>;
  material: Enum<'bw_material_parameter'>;
  flock: Enum<'bw_flock_parameter'>;
  species: Enum<'bw_species_parameter'>;
}

export type ParameterTable = Enum<'bw_parameter_table'> & keyof ParameterNames;
export type Parameter<Table extends ParameterTable = ParameterTable> = Struct<'bw_parameter'> & {
  name: ParameterNames[Table];
};
export type ParameterValues<Table extends ParameterTable> = {
  readonly [Name in ParameterNames[Table]]?: number | boolean;
};

export type SetupValue = number | string | boolean | SetupValue[] | Setup;

/** A setup file's contents, as docs/setup.md describes them. Scene descriptions are the same type. */
export interface Setup {
  [key: string]: SetupValue | undefined;
}

/** A picture for masks and maps: 4 bytes a pixel and rows from the top, as in `ImageData`. */
export interface Texture {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}
