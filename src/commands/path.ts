import { path } from '../quick/path.js';
import { asOclifCommand } from '../ui/quick-help.js';

export default asOclifCommand(path);
