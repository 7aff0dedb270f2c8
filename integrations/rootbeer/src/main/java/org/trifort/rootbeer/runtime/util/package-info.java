/** Helpers that Rootbeer's programs use on the host. */
package org.trifort.rootbeer.runtime.util;
