// The build compiles `x.schema.json?validator` with ajv, so that no schema is compiled at run time.
declare module '*?validator' {
  const validate: import('ajv').ValidateFunction;
  export default validate;
}
