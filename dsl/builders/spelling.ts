// Builders take YAML's fields in camelCase.

export function camelCase(key: string): string {
  return key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
}

export function snakeCase(option: string): string {
  return /[A-Z]/.test(option) ? option.replace(/[A-Z]/g, "_$&").toLowerCase() : option;
}
