package com.example.count;

import org.apache.hadoop.mapreduce.Job;

public class Unfinished {
  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setMapperClass(
  }
}
