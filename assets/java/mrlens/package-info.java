/** Runs a user's Hadoop program in a child JVM, with mrlens as its shuffle. */
package mrlens;
