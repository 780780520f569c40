import { asOclifCommand } from '../ui/direct-help.js';
import { history } from './direct/history.js';

export default asOclifCommand(history);
