package com.example.text;

import java.io.IOException;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.Mapper;

public class Words extends Mapper<Object, Text, Text, IntWritable> {
  public void map(Object key, Text value, Context context) throws IOException, InterruptedException {
    for (String word : Cutter.cut(value.toString())) context.write(new Text(word), new IntWritable(1));
  }
}
