// Whether a bound, a listed value or a parent key suits its column, for the compiler.
// A misfit's type is a sentence that names the column, which the compiler then prints.
import type { SpeltNumber } from "../model/model.gen.ts";
import type { Token } from "./options.ts";
import type { TypeAt } from "./rows.ts";
import type { ListedValue, Value, WithTokens } from "./values.ts";

/** What a column of type `T` holds. Where the type is unknown, it may be any of these. */
export type Contents<T> = unknown extends T ? "numbers" | "times" | "text" | "booleans" | "others"
  : T extends null | undefined ? never
  : T extends number | bigint ? "numbers"
  : T extends Date ? "times"
  : T extends string ? "text"
  : T extends boolean ? "booleans"
  : "others";

/** A date or timestamp as text. */
export type TimeText = `${number}-${number}-${string}`;

/** The contents that the bound `V` can be compared with. Text may hold numbers and times. */
export type Bounded<V> = string extends V ? "numbers" | "times" | "text"
  : V extends Token ? Contents<unknown>
  : V extends `${number}` ? "numbers" | "text"
  : V extends TimeText | `current_${string}` | `CURRENT_${string}` ? "times" | "text"
  : V extends string ? never
  : Contents<V>;

/** Whether the bound `V` suits a column of type `T`. */
export type IsBoundOf<T, V> = [Contents<T> & Bounded<V>] extends [never] ? false : true;

/** The values that can be listed for a column of type `T`. */
export type Listable<T> = unknown extends T ? ListedValue
  :
    | WithTokens
    | Extract<T, Value>
    | (number extends T ? bigint | SpeltNumber : bigint extends T ? number : never)
    | (T extends Date ? Date | TimeText : never);

/** Nothing is of this type. It puts the name of the column into the compiler's message. */
export interface ForColumn<Name> {
  /** Never set. */
  readonly "~column": Name;
}

/** The values that can be listed for the column `Name` of `Row`. */
export type ValueOf<Row, Name> = Listable<TypeAt<Row, Name>>;

/** Whether columns of these two types can be each other's keys. */
export type AreComparable<T, U> = [Contents<T> & Contents<U>] extends [never] ? false : true;

/** The sentence about a column whose `Rule` does not suit it. */
export type Misfit<Name, T, Rule extends string> = `The column ${Name & string} holds ${Contents<
  T
>}, and cannot take ${Rule}`;

/** The bound `V`, if it suits the column `Name` of `Row`. */
export type FittingBound<Row, Name, V> = IsBoundOf<TypeAt<Row, Name>, V> extends true ? V
  : Misfit<Name, TypeAt<Row, Name>, "this bound">;

/** The column `Name` of `Row`, if it may hold a time. */
export type TimeColumn<Row, Name> = AreComparable<TypeAt<Row, Name>, Date | string> extends true
  ? Name
  : Misfit<Name, TypeAt<Row, Name>, "freshness">;

/** The columns `ParentKey` of `Parent`, if each suits its counterpart in `Key` of `Row`. */
export type FittingKey<Row, Key, Parent, ParentKey> = {
  readonly [Index in keyof ParentKey]: Index extends keyof Key
    ? AreComparable<TypeAt<Row, Key[Index]>, TypeAt<Parent, ParentKey[Index]>> extends true
      ? ParentKey[Index]
    : Misfit<Key[Index], TypeAt<Row, Key[Index]>, `the parent key ${ParentKey[Index] & string}`>
    : ParentKey[Index];
};
