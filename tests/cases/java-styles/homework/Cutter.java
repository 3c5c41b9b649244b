package com.example.text;

class Cutter {
  static String[] cut(String line) { return line.split(" "); }
}
