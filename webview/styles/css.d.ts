// The panel's bundle gathers imported style sheets into one file. The notebook renderer's takes them as text.
declare module "*.css" {
  const text: string;
  export default text;
}
