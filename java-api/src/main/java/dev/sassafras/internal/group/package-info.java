/** Several compiled devices behind one name: where each launch goes, and how one is split among them. */
package dev.sassafras.internal.group;
