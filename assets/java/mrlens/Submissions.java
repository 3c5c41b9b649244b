package mrlens;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.nio.file.Paths;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.ClusterMetrics;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.security.authorize.AccessControlList;

/** Takes the cluster's place, whichever one a program names. Hadoop connects anew for each job. */
public final class Submissions extends ClientProtocolProvider {
  private static final AtomicInteger JOBS = new AtomicInteger();

  public Submissions() {}

  @Override
  public ClientProtocol create(Configuration conf) {
    // The classes are here already, and some programs name a jar that does not exist.
    conf.unset("mapreduce.job.jar");
    conf.unset("mapreduce.application.framework.path");
    conf.setInt("mapreduce.client.completion.pollinterval", 1);
    conf.setInt("mapreduce.client.progressmonitor.pollinterval", 1);
    if (conf instanceof JobConf) {
      // Otherwise Hadoop makes a random one, which is slow.
      TokenCache.setShuffleSecretKey(new byte[8], ((JobConf) conf).getCredentials());
    }
    Connection connection = new Connection(conf);
    Class<?>[] protocol = {ClientProtocol.class};
    return (ClientProtocol)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            protocol,
            (proxy, method, arguments) -> connection.answer(method, arguments));
  }

  @Override
  public ClientProtocol create(InetSocketAddress address, Configuration conf) {
    return create(conf);
  }

  @Override
  public void close(ClientProtocol protocol) {}

  private static final class Connection {
    private final Configuration conf;
    private SubmittedJob job;

    Connection(Configuration conf) {
      this.conf = conf;
    }

    Object answer(Method method, Object[] arguments) throws Exception {
      switch (method.getName()) {
        case "getNewJobID":
          return new JobID("local", JOBS.incrementAndGet());
        case "getStagingAreaDir":
        case "getSystemDir":
          return Paths.get(System.getProperty("java.io.tmpdir"), "staging").toUri().toString();
        case "getFilesystemName":
          return "file:///";
        case "getQueueAdmins":
          return new AccessControlList("*");
        case "getClusterMetrics":
          return new ClusterMetrics(0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0);
        case "submitJob":
          JobID id = (JobID) arguments[0];
          job = Program.current().submit(id, new JobConf(conf), (String) arguments[1]);
          return succeeded(id);
        case "getJobStatus":
          return succeeded((JobID) arguments[0]);
        case "getJobCounters":
          return job == null ? null : job.counters();
        default:
          Class<?> item = method.getReturnType().getComponentType();
          return item == null ? null : java.lang.reflect.Array.newInstance(item, 0);
      }
    }

    /** A program never learns of a job that fails, since mrlens ends it there. */
    private JobStatus succeeded(JobID id) {
      String name = conf.get("mapreduce.job.name", "");
      return new JobStatus(
          id, 1, 1, 1, 1, JobStatus.State.SUCCEEDED, JobPriority.NORMAL, "", name, "", "");
    }
  }
}
