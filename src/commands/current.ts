import { current } from '../quick/current.js';
import { asOclifCommand } from '../ui/quick-help.js';

export default asOclifCommand(current);
